#!/usr/bin/env bash
# Renders the PNG files from the SVG files beside it. Needs rsvg-convert (librsvg).
set -euo pipefail
cd "$(dirname "$0")"
rsvg-convert --width 1024 app.svg --output app.png
for state in quiet working needs-you partly-blind; do
  rsvg-convert --width 18 "$state.svg" --output "${state}Template.png"
  rsvg-convert --width 36 "$state.svg" --output "${state}Template@2x.png"
done
