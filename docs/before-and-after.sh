#!/bin/sh
# Makes the README's picture with the `image` on the path. It needs the text models.
set -eu
docs=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

cp "$docs/sample.jpg" dark.jpg
image apply dark.jpg --straighten auto --auto -o mended.png
image apply mended.png --recolor e0a020 --in color:brown -o recolored.png

form='Email: billing@example.org\nCard: 4242 4242 4242 4242\nServer: 203.0.113.7\nPlan: Team'
image new 900x600 --color f4f6f8 --text "$form" --at 60,60 --size 50 --line-height 1.7 --font modern \
    --text Save --at 80,470 --size 50 --font modern --bold --color white --backdrop 1f5fbf -o form.png
image apply form.png --redact sensitive --then --arrow text:Save --from right --size 10 -o hidden.png

image join dark.jpg mended.png form.png mended.png recolored.png hidden.png \
    --columns 3 --cell 480x320 --fill-cells --gap 10 --margin 10 \
    --label 'It finds faults' --label 'It edits one thing' --label 'It reads text' \
    --label '--straighten auto --auto' --label '--recolor e0a020 --in color:brown' --label '--redact sensitive --arrow text:Save' \
    --quality 82 --optimize -o "$docs/before-and-after.jpg" --confirm
