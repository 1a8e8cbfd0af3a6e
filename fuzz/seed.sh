#!/bin/bash
# Fills work/TARGET/corpus with small valid inputs, and work/*.dict with words and awkward numbers.
# Needs image (or $IMAGE), ImageMagick's convert, exiftool, jpegtran, Pillow and Ghostscript's colour profiles.
set -euo pipefail
shopt -s lastpipe
cd "$(dirname "$0")"
fixtures=$PWD/../tests/fixtures/formats image=${IMAGE:-image}
profiles=/usr/share/color/icc/ghostscript
mkdir -p work/{values,raw,words,render,region,secrets,cube,recipe,rules,names,ledger,session,frame}/corpus
mkdir -p work/{metadata,fields,rewrite,css,profile,sniff,jpeg,tiff,heif,png,gif,webp,bmp,ico,pdf}/corpus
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
--move 2,1 --scale 150% --rotate 30 --under shapes --fill red..blue --in wand:1,1 --grow 1 --hard
--paint red --blend multiply --in 'polygon:0,0 8,1 4,6' --minus 2x2 --then --outline 1 --in opaque --shrink 1
--remove --rim 1 --in 'brush:2 1,1 6,4' --pick largest
--prompt 'a sky' --provider openai --model m --ref a.png --in mask:m.png
END
cp words/corpus/* render/corpus
{
    examples | grep -oP -- '--[a-z-]+' | sort -u | sed 's/.*/" & "/'
    printf '"%s"\n' 1e308 1e39 1e-40 1e-320 4294967295 2147483648 1000000 0.0001 -0 % px nan '\xc4\xb0' '\xe2\x88\x92'
    printf '"%s"\n' {not,inside,ellipse,polygon,brush,wand,color,gradient,mask,text,pattern,sensitive}: shapes opaque \
        '\x0a'{and,or,minus,grow,shrink,pick,skip,hard}' ' largest smallest .. deg dpi mm in -landscape
} > words.dict
printf '%s\n' 5x4+1-2 50%x50%+10%+0 3px,50% 1e3 not:ellipse:5x5 gradient:top,50% 'color:rgb(1,2,3),20' \
    '#fa08' 'hsl(20 50% 50%)' 'oklch(0.5 0.1 20)' 'lab(50 20 20)' navy..teal,135 'rgb(1,2,3)..transparent..#fff,-90deg' \
    300dpi x600 400x a4-landscape 100x150mm 4x6in | lines values
lines values <<'END'
Output size: 6 x 4\nAs shot 2 1 1.5\nDerived D65 multipliers: 2.1 1 1.4\nCamera2RGB matrix:\n1.6 -.5 -.1\n-.2 1.5 -.3\n0 -.5 1.5
END
art='\0'$(printf '\\377%.0s' {1..33}; printf '\\300@@@@@\\220\\377\\377\\377ab\\377\\377\\377\\377%.0s' {1..7})
lines region <<END
shapes\npick 1\ngrow 1.5\nhard$art
not:wand:0,0,20\nor ellipse:50%x50%+1-2\nskip smallest\nshrink 10%$art
inside:brush:1 2,2 12,2 8,10 2,2\nand polygon:0,0 100%,3 4,90%\nminus color:rgb(1,2,3),20$art
mask:m.png\nand gradient:top,50%\nor shadows\nor opaque$art
text:Sign in\nor pattern:INV-[0-9]+\nor sensitive:email,key\nor object:3,4\nor find:car
END
lines secrets <<'END'
Mail\nMail jane. doe@example\n.com or see https://example.com/a?b=1\n/c from 192.0.2.l7 and 2001:db8::ff00:42:8329
card\nCard 4111 1111 1111 1111, IBAN GB82 WEST 1234 5698 7654 32, phone +44 (20) 7946\n0958, 202-555-0147
“key”\nAPI_KEY="sk-a1B2c3D4e5F6\ng7H8i9J0" password: hunter22 ＡＫＩＡ ©·Ø eyJhbGciOi.eyJzdWIi==
END
lines css <<'END'
<svg xmlns="http://www.w3.org/2000/svg"><style>:root{--a:#123;--b:var(--a,red)}/* c */@media screen{g>a,#b{fill:var(--b)!important}}@import x;</style><g><a id="b" style="stroke:oklch(0.5 0.1 20);transform:translateY(2px)">&lt;t</a></g></svg>
<svg xmlns:l="http://www.w3.org/1999/xlink" style="background:red"><symbol id="s"><path fill="var(--c)" xml:space="a"/></symbol><use l:href="#s" style="--c:light-dark(red,blue)"/></svg>
END
printf '"%s"\n' 'var(--a)' 'var(' --a: :root '@media ' @layer @supports !important '/*' '*/' '<style>' '</style>' \
    ' style=\"' '<use href=\"#s\"/>' '<![CDATA[' ']]>' '&#10;' ' xmlns:l=\"a\"' 'light-dark(' > css.dict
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

exiftool -q -o faces.xmp -XMP-dc:Subject=rose -XMP-tiff:Orientation#=6 -XMP:GPSLatitude=51.5 \
    '-RegionInfo={AppliedToDimensions={W=9,H=6},RegionList=[{Name=A,Area={X=0.5,Y=0.5,W=0.2,H=0.2}}]}' \
    '-RegionInfoMP={Regions=[{PersonDisplayName=A,Rectangle=0.1|, 0.1|, 0.2|, 0.2}]}' \
    -{CroppedAreaImage,FullPano}{Width,Height}Pixels=9 -CroppedArea{Left,Top}Pixels=0
sed '/^ *$/d' faces.xmp > metadata/corpus/faces && rm faces.xmp
for block in metadata/corpus/{EXIF,XMP,IPTC,faces}; do
    for typed in 'title=Rosé <&>\nkeywords=a, b\nrating=4\ndate=2025-06-21T18:30+02:00' 'artist=A; B\ncaption=c\ncopyright=\ntitle='; do
        { printf "$typed\\0"; cat "$block"; } > "fields/corpus/$((++count))"
    done
done
printf '"%s"\n' '<![CDATA[' ']]>' '<!---->' '<?a?>' '&amp;' '&#13;' ' = ' '<rdf:Description/>' '<dc:title/>' " tiff:Orientation='6'" \
    '\x0a'{title,artist,caption,keywords,rating,date,copyright}= '\x1c\x02' | tee metadata.dict > fields.dict
cp {jpeg,png,webp}/corpus/* rewrite/corpus
printf '"\\xff\\x%s"\n' c0 c1 c2 c3 c4 c9 ca cc d0 d1 d8 d9 da db dc dd e0 e1 e2 ed ee 00 | tee rewrite.dict > jpeg.dict
printf '"%s"\n' ftyp meta iloc iinf infe iref iprp ipco ipma ispe pitm idat grid iovl iden dimg auxl auxC cdsc prem thmb irot imir \
    clap pixi colr nclx prof hvcC av1C hvc1 av01 Exif mime moov trak stsz stco co64 stsc stts elst > heif.dict

"$image" pdf small.png -o out/a.pdf > /dev/null && cp out/a.pdf pdf/corpus
page='%PDF-1.7\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]>>endobj 3 0 obj<</Type/Page'
page+='/MediaBox[0 0 9 9]/Contents 4 0 R/Annots[<</Rect[0 0 9 9]/AP<</N 5 0 R>>>>]/Resources<</XObject<</X 5 0 R>>'
page+='/Font<</F<</Subtype/Type3/CharProcs<</a 6 0 R>>>>>>>>>>endobj 4 0 obj<<>>stream\n/X Do /F 9 Tf BI /W 1/H 1/F/AHx ID 00> EI'
page+='\nendstream endobj 6 0 obj<<>>stream\n/X Do\nendstream endobj 5 0 obj<</Subtype/Form/BBox[0 0 9 9]/Filter'
for stream in '/A85>>stream\n0H`)8+?^\n' '[/AHx/RL]>>stream\n0130 20 fe71\n' '[/LZW/Fl]>>stream\n\x80\x0b\x60\x50\n'; do
    printf '%b' "$page${stream}endstream endobj trailer<</Root 1 0 R>>\n%%EOF" > "pdf/corpus/$((++count))"
done
printf '"%s"\n' /Fl /A85 /AHx /RL /LZW /Crypt /ObjStm /XRef /Resources /Pattern /Width /SMask ' 5 0 R' ' 3 0 R' > pdf.dict
