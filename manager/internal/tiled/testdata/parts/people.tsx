<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="people" tilewidth="16" tileheight="32" tilecount="2" columns="0">
 <tile id="0"/>
 <tile id="1" type="NPC">
  <properties>
   <property name="kind" value="guard"/>
   <property name="level" type="int" value="1"/>
  </properties>
 </tile>
</tileset>
