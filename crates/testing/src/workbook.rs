//! Makes small workbooks for the readers' tests.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

/// Each sheet is a name and rows of cells between commas. `@45000` is a number that is shown as a date.
/// `extra` is the XML of more rows for the last sheet.
pub fn workbook(sheets: &[(&str, &str)], is_1904: bool, extra: &str) -> Vec<u8> {
    let cell = |text: &str| match text.strip_prefix('@') {
        Some(serial) => format!(r#"<c s="1"><v>{serial}</v></c>"#),
        None if text.is_empty() => "<c></c>".to_owned(),
        None if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        None => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut listed, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (id, (name, text)) in (1..).zip(sheets) {
        listed += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links +=
            &format!(r#"<Relationship Id="r{id}" Type="{schema}/worksheet" Target="worksheets/{id}.xml"/>"#);
        let rows =
            text.lines().map(|line| format!("<row>{}</row>", String::from_iter(line.split(',').map(cell))));
        let rows = rows.collect::<String>() + if id == sheets.len() { extra } else { "" };
        parts.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let root = format!(r#"<Relationship Id="r" Type="{schema}/officeDocument" Target="xl/workbook.xml"/>"#);
    let book = format!(r#"<workbookPr date1904="{}"/><sheets>{listed}</sheets>"#, u8::from(is_1904));
    let others = [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{schema}">{book}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#.to_owned(),
        ),
    ];
    parts.extend(others.map(|(name, xml)| (name.to_owned(), xml)));
    zip(&parts)
}

/// The same workbook, whose first part states this unpacked size in a field of Zip64.
pub fn with_zip64_size(workbook: &[u8], size: u64) -> Vec<u8> {
    let mut bytes = workbook.to_vec();
    let entry = bytes.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    let field = [&[1, 0, 8, 0][..], &size.to_le_bytes()].concat();
    bytes[entry + 24..entry + 28].fill(0xff);
    bytes[entry + 30] = field.len() as u8;
    let (name_end, directory_size) = (entry + 46 + usize::from(bytes[entry + 28]), bytes.len() - 10);
    let longer = u32::from_le_bytes(*bytes[directory_size..].first_chunk().unwrap()) + field.len() as u32;
    bytes[directory_size..][..4].copy_from_slice(&longer.to_le_bytes());
    bytes.splice(name_end..name_end, field);
    bytes
}

fn zip(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
