// What is kept from one visit to the next, in IndexedDB.
//
// A record lists files by name and digest: a tab's work, or files that were opened or saved. Each content is stored
// once, under its digest, while a record lists it. A tab writes only its own record, so none undoes another's work.

const SITE = `crownshy ${new URL(".", location.href).pathname}`;
const TABLE = "files";
const [RECORDS, WORK, RECENT] = ["/kept/", "/kept/work/", "/kept/recent/"];
const PREFERENCES = "/settings/preferences.json";
// Of each kind: recent files, tabs with unsaved edits, and other tabs.
const MOST_RECORDS = 10;

let database, preferences, own, isForgotten;
// This tab's work as it was last kept, with its contents; the files for the next record; the records of all tabs.
let work = { contents: new Map() };
let added = [];
let records = [];

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

async function table(mode) {
  if (!database) {
    const opening = indexedDB.open(SITE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE, { keyPath: "name" });
    database = settled(opening);
  }
  return (await database).transaction(TABLE, mode).objectStore(TABLE);
}

// It is committed at once, so that it outlasts a reload that follows.
async function put(entries) {
  if (isForgotten) return;
  const files = await table("readwrite");
  entries.forEach((entry) => files.put(entry));
  files.transaction.commit();
  await settled(files.transaction);
}

const under = (start) => IDBKeyRange.bound(start, `${start}\uffff`);
const listed = async (files) => (await settled(files.getAll(under(RECORDS)))).sort((a, b) => b.time - a.time);
const kindOf = ({ name, isUnsaved }) => (name.startsWith(RECENT) ? "recent" : isUnsaved ? "unsaved" : "other");

// Drops the oldest records, and the contents that none lists.
async function tidy() {
  const files = await table("readwrite");
  const counts = {};
  records = (await listed(files)).filter((record) => (counts[kindOf(record)] = (counts[kindOf(record)] ?? 0) + 1) <= MOST_RECORDS);
  const needed = new Set([PREFERENCES, ...records.flatMap((record) => [record.name, ...record.files.map(([, key]) => key)])]);
  (await settled(files.getAllKeys())).filter((key) => !needed.has(key)).forEach((key) => files.delete(key));
}

async function read(record) {
  const files = await table("readonly");
  const contents = await Promise.all(record.files.map(([, key]) => settled(files.get(key))));
  if (contents.includes(undefined)) throw new Error(`The browser no longer has ${record.title}`);
  return { chief: record.chief, files: record.files.map(([name], index) => [name, contents[index].bytes]) };
}

// Release 2 kept one scene for all tabs, and each file under its name.
async function migrate() {
  const keys = await settled((await table("readonly")).getAllKeys());
  if (keys.some((key) => key.startsWith(RECORDS)) || !keys.includes("/settings/last scene")) return;
  const files = keys.filter((key) => key.startsWith("/files/")).map((key) => [key.slice(1), key]);
  const paths = JSON.parse(new TextDecoder().decode(preferences) || "{}").recent ?? [];
  const time = Date.now();
  await put([
    { name: `${WORK}0`, chief: "work", title: "Your last scene", isUnsaved: true, time, files: [["last scene", "/settings/last scene"], ...files] },
    ...paths.map((path, index) => ({ name: RECENT + path, chief: path.slice(1), title: path.split("/").pop(), time: time - index, files })),
  ]);
  release(`${WORK}0`);
}

// A tab that closes or reloads says so here, which needs no wait. Only then may another go on in its record.
const release = (name) => localStorage.setItem(`${SITE} ${name}`, "free");
const isFree = (name) => localStorage.getItem(`${SITE} ${name}`) !== null;

function claim(name) {
  own = name && isFree(name) ? name : `${WORK}${Date.now()} ${Math.random()}`;
  localStorage.removeItem(`${SITE} ${own}`);
  sessionStorage.setItem(SITE, own);
}

// Gives this tab's work from before a reload, or else the latest. A new tab that opens a link starts with none.
export async function start(hasLink) {
  preferences = (await settled((await table("readonly")).get(PREFERENCES)))?.bytes;
  await migrate();
  records = await listed(await table("readonly"));
  const tabs = records.filter(({ name }) => name.startsWith(WORK));
  const record = tabs.find(({ name }) => name === sessionStorage.getItem(SITE)) ?? (hasLink ? undefined : tabs[0]);
  claim(record?.name);
  addEventListener("pagehide", () => release(own));
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    claim(own);
    renewWork();
  });
  return record && read(record);
}

export const leaveWork = () => claim();

export function addFile(name, digest, bytes) {
  added.push({ name, digest, bytes: work.contents.get(digest) ?? bytes.slice() });
}

function takeAdded() {
  const files = added.splice(0);
  return [files.map(({ name, digest }) => [name, digest]), new Map(files.map(({ digest, bytes }) => [digest, bytes]))];
}

const entries = (contents) => [...contents].map(([name, bytes]) => ({ name, bytes }));

export async function keepWork(about) {
  const [[files, contents], before] = [takeAdded(), work];
  work = { record: { ...about, files }, contents };
  if (!own) throw new Error("its storage is turned off");
  const fresh = entries(contents).filter(({ name }) => before.isLost || !before.contents.has(name));
  await put([{ ...work.record, name: own, time: Date.now() }, ...fresh]).catch((error) => {
    work.isLost = true;
    throw error;
  });
  await tidy();
}

// The tab that was last looked at is the latest. Its record may also have been dropped while it was idle.
export async function renewWork() {
  if (!own || !work.record) return;
  const isThere = await settled((await table("readonly")).count(own));
  await put([{ ...work.record, name: own, time: Date.now() }, ...(isThere && !work.isLost ? [] : entries(work.contents))]);
  await tidy();
}

export async function keepRecent(about) {
  const [files, contents] = takeAdded();
  await put([{ ...about, files, name: RECENT + JSON.stringify([about.chief, files]), time: Date.now() }, ...entries(contents)]);
  await tidy();
}

// With the unsaved work of other tabs, open or closed.
const offered = () => records.filter((record) => record.name !== own && kindOf(record) !== "other");

export const recentLabels = () =>
  offered().map(({ title, isUnsaved, time }) => {
    const when = new Date(time).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
    return `${title}${isUnsaved ? ", unsaved" : ""} (${when})`;
  });

export const recent = (index) => read(offered()[index]);

export const storedPreferences = () => preferences;
export const storePreferences = (bytes) => put([{ name: PREFERENCES, bytes: (preferences = bytes) }]);

export async function forgetAll() {
  isForgotten = true;
  const files = await table("readwrite");
  files.clear();
  await settled(files.transaction);
}
