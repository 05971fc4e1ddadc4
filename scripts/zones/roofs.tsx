<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.9" name="roofs" tilewidth="16" tileheight="16" tilecount="408" columns="24">
 <image source="roofs.png" width="384" height="272"/>
</tileset>
