<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.9" name="props" tilewidth="32" tileheight="48" tilecount="80" columns="16">
 <tileoffset x="-8" y="0"/>
 <image source="props.png" width="512" height="240"/>
</tileset>
