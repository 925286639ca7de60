#!/usr/bin/env bash
# Remakes the README's gallery. It needs crownshy on the PATH, and ImageMagick to join the pictures.
set -euo pipefail
pictures=$(mktemp -d)
number=10
while read -r -a shot; do
  crownshy render "${shot[@]}" --size 300x380 --out "$pictures/$((number++)).png"
done <<'SHOTS'
soybean --day 70
maize --day 100 --view 60,8
wheat --day 92
sunflower --day 84 --view 110,8
tomato-cage --day 128
apple-pair --day 915 --view 170,8
soybean-field --day 70 --copies --view 160,25 --zoom 2
intercrop --day 90 --copies --view 172,16 --zoom 2.2
SHOTS
montage "$pictures"/*.png -tile 4x -geometry +2+2 -quality 85 "$(dirname "$0")/gallery.jpg"
rm -r "$pictures"
