<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.9" name="ground" tilewidth="16" tileheight="16" tilecount="792" columns="24">
 <image source="ground.png" width="384" height="528"/>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="400"/>
   <frame tileid="5" duration="400"/>
   <frame tileid="6" duration="400"/>
  </animation>
 </tile>
 <tile id="7">
  <animation>
   <frame tileid="7" duration="400"/>
   <frame tileid="8" duration="400"/>
   <frame tileid="9" duration="400"/>
  </animation>
 </tile>
 <tile id="11">
  <animation>
   <frame tileid="11" duration="400"/>
   <frame tileid="12" duration="400"/>
   <frame tileid="13" duration="400"/>
  </animation>
 </tile>
 <tile id="14">
  <animation>
   <frame tileid="14" duration="400"/>
   <frame tileid="15" duration="400"/>
   <frame tileid="16" duration="400"/>
  </animation>
 </tile>
 <tile id="17">
  <animation>
   <frame tileid="17" duration="400"/>
   <frame tileid="18" duration="400"/>
   <frame tileid="19" duration="400"/>
  </animation>
 </tile>
 <tile id="21">
  <animation>
   <frame tileid="21" duration="400"/>
   <frame tileid="22" duration="400"/>
   <frame tileid="23" duration="400"/>
  </animation>
 </tile>
 <tile id="24">
  <animation>
   <frame tileid="24" duration="400"/>
   <frame tileid="25" duration="400"/>
   <frame tileid="26" duration="400"/>
  </animation>
 </tile>
 <tile id="27">
  <animation>
   <frame tileid="27" duration="400"/>
   <frame tileid="28" duration="400"/>
   <frame tileid="29" duration="400"/>
  </animation>
 </tile>
 <tile id="30">
  <animation>
   <frame tileid="30" duration="400"/>
   <frame tileid="31" duration="400"/>
   <frame tileid="32" duration="400"/>
  </animation>
 </tile>
 <tile id="34">
  <animation>
   <frame tileid="34" duration="400"/>
   <frame tileid="35" duration="400"/>
   <frame tileid="36" duration="400"/>
  </animation>
 </tile>
 <tile id="37">
  <animation>
   <frame tileid="37" duration="400"/>
   <frame tileid="38" duration="400"/>
   <frame tileid="39" duration="400"/>
  </animation>
 </tile>
 <tile id="40">
  <animation>
   <frame tileid="40" duration="400"/>
   <frame tileid="41" duration="400"/>
   <frame tileid="42" duration="400"/>
  </animation>
 </tile>
 <tile id="43">
  <animation>
   <frame tileid="43" duration="400"/>
   <frame tileid="44" duration="400"/>
   <frame tileid="45" duration="400"/>
  </animation>
 </tile>
 <tile id="46">
  <animation>
   <frame tileid="46" duration="400"/>
   <frame tileid="47" duration="400"/>
   <frame tileid="48" duration="400"/>
  </animation>
 </tile>
 <tile id="49">
  <animation>
   <frame tileid="49" duration="400"/>
   <frame tileid="50" duration="400"/>
   <frame tileid="51" duration="400"/>
  </animation>
 </tile>
 <tile id="52">
  <animation>
   <frame tileid="52" duration="400"/>
   <frame tileid="53" duration="400"/>
   <frame tileid="54" duration="400"/>
  </animation>
 </tile>
 <tile id="55">
  <animation>
   <frame tileid="55" duration="400"/>
   <frame tileid="56" duration="400"/>
   <frame tileid="57" duration="400"/>
  </animation>
 </tile>
 <tile id="59">
  <animation>
   <frame tileid="59" duration="400"/>
   <frame tileid="60" duration="400"/>
   <frame tileid="61" duration="400"/>
  </animation>
 </tile>
 <tile id="62">
  <animation>
   <frame tileid="62" duration="400"/>
   <frame tileid="63" duration="400"/>
   <frame tileid="64" duration="400"/>
  </animation>
 </tile>
 <tile id="66">
  <animation>
   <frame tileid="66" duration="400"/>
   <frame tileid="67" duration="400"/>
   <frame tileid="68" duration="400"/>
  </animation>
 </tile>
 <tile id="69">
  <animation>
   <frame tileid="69" duration="400"/>
   <frame tileid="70" duration="400"/>
   <frame tileid="71" duration="400"/>
  </animation>
 </tile>
 <tile id="72">
  <animation>
   <frame tileid="72" duration="400"/>
   <frame tileid="73" duration="400"/>
   <frame tileid="74" duration="400"/>
  </animation>
 </tile>
 <tile id="77">
  <animation>
   <frame tileid="77" duration="400"/>
   <frame tileid="78" duration="400"/>
   <frame tileid="79" duration="400"/>
  </animation>
 </tile>
 <tile id="81">
  <animation>
   <frame tileid="81" duration="400"/>
   <frame tileid="82" duration="400"/>
   <frame tileid="83" duration="400"/>
  </animation>
 </tile>
 <tile id="84">
  <animation>
   <frame tileid="84" duration="400"/>
   <frame tileid="85" duration="400"/>
   <frame tileid="86" duration="400"/>
  </animation>
 </tile>
 <tile id="87">
  <animation>
   <frame tileid="87" duration="400"/>
   <frame tileid="88" duration="400"/>
   <frame tileid="89" duration="400"/>
  </animation>
 </tile>
 <tile id="92">
  <animation>
   <frame tileid="92" duration="400"/>
   <frame tileid="93" duration="400"/>
   <frame tileid="94" duration="400"/>
  </animation>
 </tile>
 <tile id="95">
  <animation>
   <frame tileid="95" duration="400"/>
   <frame tileid="96" duration="400"/>
   <frame tileid="97" duration="400"/>
  </animation>
 </tile>
 <tile id="98">
  <animation>
   <frame tileid="98" duration="400"/>
   <frame tileid="99" duration="400"/>
   <frame tileid="100" duration="400"/>
  </animation>
 </tile>
 <tile id="102">
  <animation>
   <frame tileid="102" duration="400"/>
   <frame tileid="103" duration="400"/>
   <frame tileid="104" duration="400"/>
  </animation>
 </tile>
 <tile id="105">
  <animation>
   <frame tileid="105" duration="400"/>
   <frame tileid="106" duration="400"/>
   <frame tileid="107" duration="400"/>
  </animation>
 </tile>
 <tile id="108">
  <animation>
   <frame tileid="108" duration="400"/>
   <frame tileid="109" duration="400"/>
   <frame tileid="110" duration="400"/>
  </animation>
 </tile>
 <tile id="111">
  <animation>
   <frame tileid="111" duration="400"/>
   <frame tileid="112" duration="400"/>
   <frame tileid="113" duration="400"/>
  </animation>
 </tile>
 <tile id="114">
  <animation>
   <frame tileid="114" duration="400"/>
   <frame tileid="115" duration="400"/>
   <frame tileid="116" duration="400"/>
  </animation>
 </tile>
 <tile id="118">
  <animation>
   <frame tileid="118" duration="400"/>
   <frame tileid="119" duration="400"/>
   <frame tileid="120" duration="400"/>
  </animation>
 </tile>
 <tile id="121">
  <animation>
   <frame tileid="121" duration="400"/>
   <frame tileid="122" duration="400"/>
   <frame tileid="123" duration="400"/>
  </animation>
 </tile>
 <tile id="127">
  <animation>
   <frame tileid="127" duration="400"/>
   <frame tileid="128" duration="400"/>
   <frame tileid="129" duration="400"/>
  </animation>
 </tile>
 <tile id="130">
  <animation>
   <frame tileid="130" duration="400"/>
   <frame tileid="131" duration="400"/>
   <frame tileid="132" duration="400"/>
  </animation>
 </tile>
 <tile id="134">
  <animation>
   <frame tileid="134" duration="400"/>
   <frame tileid="135" duration="400"/>
   <frame tileid="136" duration="400"/>
  </animation>
 </tile>
 <tile id="137">
  <animation>
   <frame tileid="137" duration="400"/>
   <frame tileid="138" duration="400"/>
   <frame tileid="139" duration="400"/>
  </animation>
 </tile>
 <tile id="140">
  <animation>
   <frame tileid="140" duration="400"/>
   <frame tileid="141" duration="400"/>
   <frame tileid="142" duration="400"/>
  </animation>
 </tile>
 <tile id="143">
  <animation>
   <frame tileid="143" duration="400"/>
   <frame tileid="144" duration="400"/>
   <frame tileid="145" duration="400"/>
  </animation>
 </tile>
 <tile id="146">
  <animation>
   <frame tileid="146" duration="400"/>
   <frame tileid="147" duration="400"/>
   <frame tileid="148" duration="400"/>
  </animation>
 </tile>
 <tile id="149">
  <animation>
   <frame tileid="149" duration="400"/>
   <frame tileid="150" duration="400"/>
   <frame tileid="151" duration="400"/>
  </animation>
 </tile>
 <tile id="152">
  <animation>
   <frame tileid="152" duration="400"/>
   <frame tileid="153" duration="400"/>
   <frame tileid="154" duration="400"/>
  </animation>
 </tile>
 <tile id="155">
  <animation>
   <frame tileid="155" duration="400"/>
   <frame tileid="156" duration="400"/>
   <frame tileid="157" duration="400"/>
  </animation>
 </tile>
 <tile id="158">
  <animation>
   <frame tileid="158" duration="400"/>
   <frame tileid="159" duration="400"/>
   <frame tileid="160" duration="400"/>
  </animation>
 </tile>
 <tile id="504">
  <animation>
   <frame tileid="504" duration="400"/>
   <frame tileid="505" duration="400"/>
   <frame tileid="506" duration="400"/>
  </animation>
 </tile>
 <tile id="507">
  <animation>
   <frame tileid="507" duration="400"/>
   <frame tileid="508" duration="400"/>
   <frame tileid="509" duration="400"/>
  </animation>
 </tile>
 <tile id="511">
  <animation>
   <frame tileid="511" duration="400"/>
   <frame tileid="512" duration="400"/>
   <frame tileid="513" duration="400"/>
  </animation>
 </tile>
 <tile id="514">
  <animation>
   <frame tileid="514" duration="400"/>
   <frame tileid="515" duration="400"/>
   <frame tileid="516" duration="400"/>
  </animation>
 </tile>
 <tile id="517">
  <animation>
   <frame tileid="517" duration="400"/>
   <frame tileid="518" duration="400"/>
   <frame tileid="519" duration="400"/>
  </animation>
 </tile>
 <tile id="521">
  <animation>
   <frame tileid="521" duration="400"/>
   <frame tileid="522" duration="400"/>
   <frame tileid="523" duration="400"/>
  </animation>
 </tile>
 <tile id="524">
  <animation>
   <frame tileid="524" duration="400"/>
   <frame tileid="525" duration="400"/>
   <frame tileid="526" duration="400"/>
  </animation>
 </tile>
 <tile id="529">
  <animation>
   <frame tileid="529" duration="400"/>
   <frame tileid="530" duration="400"/>
   <frame tileid="531" duration="400"/>
  </animation>
 </tile>
 <tile id="532">
  <animation>
   <frame tileid="532" duration="400"/>
   <frame tileid="533" duration="400"/>
   <frame tileid="534" duration="400"/>
  </animation>
 </tile>
 <tile id="536">
  <animation>
   <frame tileid="536" duration="400"/>
   <frame tileid="537" duration="400"/>
   <frame tileid="538" duration="400"/>
  </animation>
 </tile>
 <tile id="539">
  <animation>
   <frame tileid="539" duration="400"/>
   <frame tileid="540" duration="400"/>
   <frame tileid="541" duration="400"/>
  </animation>
 </tile>
 <tile id="542">
  <animation>
   <frame tileid="542" duration="400"/>
   <frame tileid="543" duration="400"/>
   <frame tileid="544" duration="400"/>
  </animation>
 </tile>
 <tile id="545">
  <animation>
   <frame tileid="545" duration="400"/>
   <frame tileid="546" duration="400"/>
   <frame tileid="547" duration="400"/>
  </animation>
 </tile>
 <tile id="548">
  <animation>
   <frame tileid="548" duration="400"/>
   <frame tileid="549" duration="400"/>
   <frame tileid="550" duration="400"/>
  </animation>
 </tile>
 <tile id="552">
  <animation>
   <frame tileid="552" duration="400"/>
   <frame tileid="553" duration="400"/>
   <frame tileid="554" duration="400"/>
  </animation>
 </tile>
 <tile id="555">
  <animation>
   <frame tileid="555" duration="400"/>
   <frame tileid="556" duration="400"/>
   <frame tileid="557" duration="400"/>
  </animation>
 </tile>
 <tile id="558">
  <animation>
   <frame tileid="558" duration="400"/>
   <frame tileid="559" duration="400"/>
   <frame tileid="560" duration="400"/>
  </animation>
 </tile>
 <tile id="562">
  <animation>
   <frame tileid="562" duration="400"/>
   <frame tileid="563" duration="400"/>
   <frame tileid="564" duration="400"/>
  </animation>
 </tile>
 <tile id="565">
  <animation>
   <frame tileid="565" duration="400"/>
   <frame tileid="566" duration="400"/>
   <frame tileid="567" duration="400"/>
  </animation>
 </tile>
 <tile id="568">
  <animation>
   <frame tileid="568" duration="400"/>
   <frame tileid="569" duration="400"/>
   <frame tileid="570" duration="400"/>
  </animation>
 </tile>
 <tile id="571">
  <animation>
   <frame tileid="571" duration="400"/>
   <frame tileid="572" duration="400"/>
   <frame tileid="573" duration="400"/>
  </animation>
 </tile>
 <tile id="575">
  <animation>
   <frame tileid="575" duration="400"/>
   <frame tileid="576" duration="400"/>
   <frame tileid="577" duration="400"/>
  </animation>
 </tile>
 <tile id="578">
  <animation>
   <frame tileid="578" duration="400"/>
   <frame tileid="579" duration="400"/>
   <frame tileid="580" duration="400"/>
  </animation>
 </tile>
 <tile id="581">
  <animation>
   <frame tileid="581" duration="400"/>
   <frame tileid="582" duration="400"/>
   <frame tileid="583" duration="400"/>
  </animation>
 </tile>
 <tile id="584">
  <animation>
   <frame tileid="584" duration="400"/>
   <frame tileid="585" duration="400"/>
   <frame tileid="586" duration="400"/>
  </animation>
 </tile>
</tileset>
