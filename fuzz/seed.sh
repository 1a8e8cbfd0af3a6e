#!/bin/bash
# Fills work/TARGET/corpus with small valid inputs, and work/words.dict with flags and awkward numbers.
# Needs image (or $IMAGE), ImageMagick's convert, exiftool, jpegtran, Pillow and Ghostscript's colour profiles.
set -euo pipefail
cd "$(dirname "$0")"
fixtures=$PWD/../tests/fixtures/formats image=${IMAGE:-image}
profiles=/usr/share/color/icc/ghostscript
mkdir -p work/{values,raw,words,render,cube,recipe,rules,names,ledger,session,frame}/corpus
mkdir -p work/{metadata,profile,sniff,jpeg,tiff,heif,png,gif,webp,bmp,ico}/corpus
cd work
export IMAGE_HOME=$PWD/home
rm -rf "$IMAGE_HOME" out

count=0
lines() { while IFS= read -r line; do printf '%b' "$line" > "$1/corpus/$((++count))"; done; }
examples() { "$image" help ops --json | grep -oP '"image edit \K(\\.|[^"])*'; }

examples | lines words
lines words <<'END'
--blur 2 --in ellipse:60%x60%+20%+20% --feather 2 --strength 80
--width 8 --height 6 --flop --invert --in not:color:3a7bd5,20
--exposure=-1 --in gradient:top,50%
--prompt 'a sky' --provider openai --model m --ref a.png --in mask:m.png
END
cp words/corpus/* render/corpus
{
    examples | grep -oP -- '--[a-z-]+' | sort -u | sed 's/.*/" & "/'
    printf '"%s"\n' 1e308 1e39 1e-40 1e-320 4294967295 2147483648 1000000 0.0001 -0 % px nan '\xc4\xb0' '\xe2\x88\x92'
} > words.dict
printf '%s\n' 5x4+1-2 50%x50%+10%+0 3px,50% 1e3 not:ellipse:5x5 gradient:top,50% 'color:rgb(1,2,3),20' \
    '#fa08' 'hsl(20 50% 50%)' 'oklch(0.5 0.1 20)' 'lab(50 20 20)' mask:m.png find:car 1,2,3,4 | lines values
lines raw <<'END'
-modulate 100,120 -level 10%,90% -quality 80 -strip
( +clone -blur 0x3 ) -compose screen -composite
-fill red -draw "rectangle 1,1 5,5 text 1,1 'a'" -font Sans -annotate +1+1 '%w' -crop 2x2+1+1
-colorspace Lab -channel R -evaluate multiply 2 +channel -distort SRT '1 2' -define a:b=c
END
lines cube <<'END'
TITLE "a"\nLUT_1D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n0 0 0\n1 1 1
LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 1\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1 # end
END
lines recipe <<'END'
{"format":1,"name":"a","steps":["--resize 50% --sharpen","--text 'a b' --font a.ttf"]}
{"format":1,"steps":["--lut a.cube --in mask:m.png --strength 5"]}
END
printf '%s\n' 'brightness>=50' contrast=40..60 'size!=8x6' bytes=..200KB format=.jpeg dpi=72.5 'saturation ≤ 9%' | lines rules
printf '%s\n' '{name}-web.{ext}' '{parent}/{n}' '{folder}/.{index}/{stem}.png' | lines names
"$image" batch "$fixtures/card.jpg" --flip h -o out --check brightness=1..99 > /dev/null
cp out/.image-batch.jsonl ledger/corpus/plain
sed 's/}$/,"warnings":[{"level":"warning","code":"A","message":"b","fix":"c"}]}/' out/.image-batch.jsonl > ledger/corpus/warned

convert rose: -resize '9x6!' -strip small.png
for words in 'open small.png' 'edit --contrast 9 --gamma 2' 'edit --blur 1 --in 4x4' 'revise 1 --grain 9' undo; do
    "$image" $words > /dev/null
    cp home/sessions/small/session.json "session/corpus/$((++count))"
done
cp home/sessions/small/*.png frame/corpus

variants() {
    while read -r options; do convert rose: -resize '32x16!' -strip $options "$1:$1/corpus/$((++count))"; done
}
printf '%s\n' '-sampling-factor '{1x1,2x1,1x2,2x2,4x1} '-interlace plane' '-colorspace '{gray,cmyk} | variants jpeg
printf '%s\n' '-compress '{none,lzw,zip,rle,jpeg,fax,group4} '-type palette' '-colorspace '{cmyk,lab,ycbcr} \
    '-alpha on -depth 16 -endian msb' '-depth 32 -define quantum:format=floating-point -compress zip' \
    '-define tiff:tile-geometry=16x16' '-colorspace gray -depth 4' | variants tiff
cp "$fixtures"/*.tif tiff/corpus
cp "$fixtures"/*.{heic,avif} heif/corpus
printf '%s\n' '-type palette' '-monochrome' '-colorspace gray -alpha on' '-define png:bit-depth=16' | variants png
printf '%s\n' '-colors 4' '-colors 8 -interlace plane -transparent white' | variants gif
printf '%s\n' '-quality 50' '-define webp:lossless=true -colors 8' | variants webp
printf '%s\n' '-alpha on' -monochrome '-colors 9' '-define bmp:subtype=RGB565' '-define bmp:format=bmp2' | variants bmp
printf '%s\n' '-resize 8x8' '-resize 8x8 -colors 4 ( +clone -monochrome )' | variants ico
for format in png gif webp bmp; do cp "$fixtures"/*.$format $format/corpus; done
"$image" apply small.png --flip h -o out/a.ico --sizes 4,8 > /dev/null && cp out/a.ico ico/corpus
/usr/bin/python3 -c "from PIL import Image
Image.open('$fixtures/animated.gif').save('png/corpus/animated.png', save_all=True, disposal=[0, 1, 2], blend=1)"
convert rose: -resize '64x48!' -blur 0x4 -quality 30 -strip jpeg/corpus/smooth.jpg
for options in '-restart 1B' -arithmetic '-arithmetic -progressive'; do
    jpegtran $options jpeg/corpus/smooth.jpg > "jpeg/corpus/$((++count))"
done
cp "$profiles"/{a98,default_gray,ps_cmyk,ps_rgb,sgray,srgb}.icc profile/corpus
cp "$fixtures"/{card.svg,alpha.jxl} sniff/corpus
gzip < "$fixtures/card.svg" > sniff/corpus/zipped
lines sniff <<'END'
<?xml version="1.0"?><!-- a --><!DOCTYPE svg [<!ENTITY a "b>">]><s:svg/>
\xff\xfe<\0s\0v\0g\0>\0
\0\0\0\x14ftypcrx \0\0\0\0isom
END

cp "$fixtures/card.jpg" jpeg/corpus/tagged.jpg
exiftool -q -overwrite_original -{EXIF,XMP}:GPSLatitude=51.5 -{XMP,IPTC}:City=Bath -IPTC:Keywords=rose -Make=Maker \
    -XMP:Title=Rose -Orientation#=6 -EXIF:{X,Y}Resolution=300 -ExposureTime=0.01 jpeg/corpus/tagged.jpg
for block in EXIF XMP IPTC; do exiftool -b "-$block" jpeg/corpus/tagged.jpg | sed '/^ *$/d' > "metadata/corpus/$block"; done
for format in png webp tiff; do
    convert small.png -profile "$profiles/ps_rgb.icc" "$format/corpus/tagged.$format"
    exiftool -q -overwrite_original -tagsFromFile jpeg/corpus/tagged.jpg -all:all -z "$format/corpus/tagged.$format"
done
convert jpeg/corpus/tagged.jpg -resize '9x6!' png/corpus/raw-profiles.png
cp "$fixtures/p3.avif" heif/corpus/tagged.avif
exiftool -q -overwrite_original -EXIF:GPSLatitude=51.5 -XMP:City=Bath -z heif/corpus/tagged.avif
