<?xml version="1.0" encoding="utf-8"?>
<project xmlns="http://www.plcopen.org/xml/tc6_0200">
 <fileHeader companyName="" productName="CODESYS" productVersion="3.5" creationDateTime="2026-01-01T00:00:00" />
 <contentHeader name="Filler" />
 <types>
  <dataTypes>
   <dataType name="ST_Base"><baseType><struct><variable name="id"><type><INT /></type></variable></struct></baseType></dataType>
   <dataType name="ST_Node">
    <baseType>
     <struct>
      <variable name="next"><type><pointer><baseType><derived name="ST_Base" /></baseType></pointer></type></variable>
      <variable name="label"><type><string length="12" /></type></variable>
     </struct>
    </baseType>
    <addData>
     <data name="http://www.3s-software.com/plcopenxml/datatypeinheritance" handleUnknown="implementation">
      <Inheritance><Extends>ST_Base</Extends></Inheritance>
     </data>
    </addData>
   </dataType>
  </dataTypes>
  <pous>
   <pou name="FB_Counter" pouType="functionBlock">
    <interface>
     <localVars><variable name="count"><type><INT /></type></variable><variable name="stride"><type><INT /></type></variable></localVars>
     <addData>
      <data name="http://www.3s-software.com/plcopenxml/pouinheritance" handleUnknown="implementation">
       <Inheritance><Implements>I_Counter</Implements></Inheritance>
      </data>
     </addData>
    </interface>
    <body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml"></xhtml></ST></body>
    <addData>
     <data name="http://www.3s-software.com/plcopenxml/method" handleUnknown="implementation">
      <Method name="FB_init">
       <interface>
        <returnType><BOOL /></returnType>
        <inputVars>
         <variable name="bInitRetains"><type><BOOL /></type></variable>
         <variable name="bInCopyCode"><type><BOOL /></type></variable>
         <variable name="amount"><type><INT /></type></variable>
        </inputVars>
       </interface>
       <body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml">stride := amount;</xhtml></ST></body>
      </Method>
     </data>
     <data name="http://www.3s-software.com/plcopenxml/method" handleUnknown="implementation">
      <Method name="Advance">
       <interface>
        <addData>
         <data name="http://www.3s-software.com/plcopenxml/accessmodifiers" handleUnknown="implementation"><AccessModifiers Final="true" /></data>
        </addData>
       </interface>
       <body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml">count := count + stride;</xhtml></ST></body>
       <InterfaceAsPlainText><xhtml xmlns="http://www.w3.org/1999/xhtml">METHOD FINAL Advance</xhtml></InterfaceAsPlainText>
      </Method>
     </data>
     <data name="http://www.3s-software.com/plcopenxml/property" handleUnknown="implementation">
      <Property name="Total">
       <interface><returnType><INT /></returnType></interface>
       <SetAccessor><interface /><body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml">count := Total;</xhtml></ST></body></SetAccessor>
       <GetAccessor>
        <interface><localVars><variable name="copy"><type><INT /></type></variable></localVars></interface>
        <body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml">copy := count; Total := copy;</xhtml></ST></body>
       </GetAccessor>
      </Property>
     </data>
    </addData>
   </pou>
   <pou name="F_Net" pouType="function">
    <interface><returnType><INT /></returnType><inputVars><variable name="x"><type><INT /></type></variable></inputVars></interface>
    <body>
     <ST><xhtml xmlns="http://www.w3.org/1999/xhtml"></xhtml></ST>
     <addData>
      <data name="http://www.3s-software.com/plcopenxml/cfc" handleUnknown="implementation">
       <CFC>
        <inVariable localId="0"><position x="0" y="0" /><connectionPointOut /><expression>Plant.offset</expression></inVariable>
        <connector localId="1" name="">
         <position x="0" y="0" />
         <connectionPointIn><connection refLocalId="0" formalParameter="Plant.offset" /></connectionPointIn>
        </connector>
        <inVariable localId="2"><position x="0" y="0" /><connectionPointOut /><expression>x</expression></inVariable>
        <block localId="3" typeName="SUB" executionOrderId="0">
         <position x="0" y="0" />
         <inputVariables>
          <variable formalParameter="In1"><connectionPointIn><connection refLocalId="2" /></connectionPointIn></variable>
          <variable formalParameter="In2"><connectionPointIn><connection refLocalId="1" /></connectionPointIn></variable>
         </inputVariables>
         <inOutVariables />
         <outputVariables><variable formalParameter="Out1"><connectionPointOut /></variable></outputVariables>
         <addData>
          <data name="http://www.3s-software.com/plcopenxml/cfccalltype" handleUnknown="implementation"><CallType xmlns="">operator</CallType></data>
         </addData>
        </block>
        <outVariable localId="4" executionOrderId="1">
         <position x="0" y="0" />
         <connectionPointIn><connection refLocalId="3" formalParameter="" /></connectionPointIn>
         <expression>F_Net</expression>
        </outVariable>
       </CFC>
      </data>
     </addData>
    </body>
   </pou>
  </pous>
 </types>
 <instances>
  <configurations>
   <configuration name="Device">
    <resource name="Filler">
     <task name="Fast" interval="PT0S" priority="1">
      <pouInstance name="Main" typeName="" />
      <pouInstance name="Sequence" typeName="" />
      <addData>
       <data name="http://www.3s-software.com/plcopenxml/tasksettings" handleUnknown="implementation"><TaskSettings KindOfTask="Cyclic" Interval="5000" IntervalUnit="us" /></data>
      </addData>
     </task>
     <globalVars name="Plant" constant="true">
      <variable name="GAIN"><type><INT /></type><initialValue><simpleValue value="10" /></initialValue></variable>
      <variable name="offset"><type><INT /></type><initialValue><simpleValue value="4" /></initialValue></variable>
      <addData>
       <data name="http://www.3s-software.com/plcopenxml/attributes" handleUnknown="implementation">
        <Attributes><Attribute Name="qualified_only" Value="" /></Attributes>
       </data>
       <data name="http://www.3s-software.com/plcopenxml/mixedattrsvarlist" handleUnknown="implementation">
        <MixedAttrsVarList>
         <globalVars name="Plant" constant="true">
          <variable name="GAIN"><type><INT /></type><initialValue><simpleValue value="10" /></initialValue></variable>
         </globalVars>
         <globalVars name="Plant">
          <variable name="offset"><type><INT /></type><initialValue><simpleValue value="4" /></initialValue></variable>
         </globalVars>
        </MixedAttrsVarList>
       </data>
      </addData>
     </globalVars>
     <addData>
      <data name="http://www.3s-software.com/plcopenxml/pou" handleUnknown="implementation">
       <pou name="Main" pouType="program">
        <interface>
         <localVars>
          <variable name="counter">
           <type><derived name="FB_Counter" /></type>
           <addData>
            <data name="http://www.3s-software.com/plcopenxml/inputassignments" handleUnknown="implementation">
             <InputAssignments><InputAssignment><Name>amount</Name><Value>3</Value></InputAssignment></InputAssignments>
            </data>
           </addData>
          </variable>
          <variable name="handle"><type><derived name="I_Counter" /></type></variable>
          <variable name="halt"><type><BOOL /></type></variable>
          <variable name="scaled"><type><INT /></type></variable>
         </localVars>
        </interface>
        <body>
         <LD>
          <leftPowerRail localId="0"><position x="0" y="0" /><connectionPointOut formalParameter="none" /></leftPowerRail>
          <vendorElement localId="1">
           <position x="0" y="0" />
           <alternativeText><xhtml xmlns="http://www.w3.org/1999/xhtml"></xhtml></alternativeText>
           <addData>
            <data name="http://www.3s-software.com/plcopenxml/fbdelementtype" handleUnknown="implementation">
             <ElementType xmlns="">networktitle</ElementType>
            </data>
           </addData>
          </vendorElement>
          <contact localId="2" negated="true" storage="none" edge="none">
           <position x="0" y="0" />
           <connectionPointIn><connection refLocalId="0" /></connectionPointIn>
           <connectionPointOut />
           <variable>halt</variable>
          </contact>
          <block localId="3" typeName="EXECUTE">
           <position x="0" y="0" />
           <inputVariables>
            <variable formalParameter="EN"><connectionPointIn><connection refLocalId="2" /></connectionPointIn></variable>
           </inputVariables>
           <inOutVariables />
           <outputVariables><variable formalParameter="ENO"><connectionPointOut /></variable></outputVariables>
           <addData>
            <data name="http://www.3s-software.com/plcopenxml/fbdcalltype" handleUnknown="implementation"><CallType xmlns="">execute</CallType></data>
            <data name="http://www.3s-software.com/plcopenxml/stcode" handleUnknown="implementation">
             <STCode xmlns="">handle := counter; handle.Advance();</STCode>
            </data>
           </addData>
          </block>
          <vendorElement localId="4">
           <position x="0" y="0" />
           <alternativeText><xhtml xmlns="http://www.w3.org/1999/xhtml"></xhtml></alternativeText>
           <addData>
            <data name="http://www.3s-software.com/plcopenxml/fbdelementtype" handleUnknown="implementation">
             <ElementType xmlns="">networktitle</ElementType>
            </data>
           </addData>
          </vendorElement>
          <inVariable localId="5"><position x="0" y="0" /><connectionPointOut /><expression>counter.Total</expression></inVariable>
          <block localId="6" typeName="F_Net">
           <position x="0" y="0" />
           <inputVariables>
            <variable formalParameter="x"><connectionPointIn><connection refLocalId="5" /></connectionPointIn></variable>
           </inputVariables>
           <inOutVariables />
           <outputVariables><variable formalParameter="F_Net"><connectionPointOut /></variable></outputVariables>
           <addData>
            <data name="http://www.3s-software.com/plcopenxml/fbdcalltype" handleUnknown="implementation">
             <CallType xmlns="">function</CallType>
            </data>
           </addData>
          </block>
          <inVariable localId="7"><position x="0" y="0" /><connectionPointOut /><expression>Plant.GAIN</expression></inVariable>
          <block localId="8" typeName="MUL">
           <position x="0" y="0" />
           <inputVariables>
            <variable formalParameter="EN"><connectionPointIn><connection refLocalId="0" /></connectionPointIn></variable>
            <variable formalParameter="In2"><connectionPointIn><connection refLocalId="6" formalParameter="F_Net" /></connectionPointIn></variable>
            <variable formalParameter="In3"><connectionPointIn><connection refLocalId="7" /></connectionPointIn></variable>
           </inputVariables>
           <inOutVariables />
           <outputVariables>
            <variable formalParameter="ENO"><connectionPointOut /></variable>
            <variable formalParameter="Out2"><connectionPointOut><expression>scaled</expression></connectionPointOut></variable>
           </outputVariables>
           <addData>
            <data name="http://www.3s-software.com/plcopenxml/fbdcalltype" handleUnknown="implementation">
             <CallType xmlns="">operator</CallType>
            </data>
           </addData>
          </block>
          <rightPowerRail localId="2147483646"><position x="0" y="0" /><connectionPointIn /></rightPowerRail>
         </LD>
        </body>
       </pou>
      </data>
      <data name="http://www.3s-software.com/plcopenxml/pou" handleUnknown="implementation">
       <pou name="Sequence" pouType="program">
        <interface />
        <actions>
         <action name="Tally">
          <body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml">runs := runs + 1; valve := level &gt; 0;</xhtml></ST></body>
         </action>
        </actions>
        <transitions>
         <transition name="Ready"><body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml">Main.scaled &gt; 0</xhtml></ST></body></transition>
        </transitions>
        <body>
         <SFC>
          <step localId="0" initialStep="true" name="Init">
           <position x="0" y="0" />
           <addData>
            <data name="http://www.3s-software.com/plcopenxml/sfc/element" handleUnknown="implementation">
             <attributes>
              <attribute guid="38391c6d-6d4a-42f8-8ee7-9f45e5adafa8">Init</attribute>
              <attribute guid="bc882c11-1e91-4dd8-a6b8-2075724ed18b">0</attribute>
             </attributes>
            </data>
           </addData>
          </step>
          <inVariable localId="1"><position x="0" y="0" /><connectionPointOut /><expression>Ready</expression></inVariable>
          <transition localId="2">
           <position x="0" y="0" />
           <connectionPointIn><connection refLocalId="0" formalParameter="sfc" /></connectionPointIn>
           <condition><connectionPointIn><connection refLocalId="1" /></connectionPointIn></condition>
          </transition>
          <step localId="3" name="Work">
           <position x="0" y="0" />
           <connectionPointIn><connection refLocalId="2" /></connectionPointIn>
           <addData>
            <data name="http://www.3s-software.com/plcopenxml/sfc/element" handleUnknown="implementation">
             <attributes>
              <attribute guid="38391c6d-6d4a-42f8-8ee7-9f45e5adafa8">Work</attribute>
              <attribute guid="700a583f-b4d4-43e4-8c14-629c7cd3bec8">Tally</attribute>
             </attributes>
            </data>
           </addData>
          </step>
         </SFC>
        </body>
        <addData>
         <data name="http://www.3s-software.com/plcopenxml/sfcsettings" handleUnknown="implementation">
          <SFCSettings><Flags><Reset Use="true" Declare="true" /></Flags></SFCSettings>
         </data>
         <data name="http://www.3s-software.com/plcopenxml/interfaceasplaintext" handleUnknown="implementation">
          <InterfaceAsPlainText>
           <xhtml xmlns="http://www.w3.org/1999/xhtml">PROGRAM Sequence VAR_OUTPUT runs : UDINT := 100; END_VAR</xhtml>
          </InterfaceAsPlainText>
         </data>
        </addData>
       </pou>
      </data>
     </addData>
    </resource>
    <addData>
     <data name="Device" handleUnknown="discard">
      <Device xmlns="">
       <Parameter type="std:INT"><Attributes channel="input" /><Mapping>level</Mapping></Parameter>
       <Parameter type="std:BIT"><Attributes channel="input" /><Mapping>Filler.Main.halt</Mapping></Parameter>
       <Parameter type="localTypes:Bits"><Attributes channel="output" /><Mapping><Element name="BIT0">valve</Element></Mapping></Parameter>
      </Device>
     </data>
    </addData>
   </configuration>
  </configurations>
 </instances>
 <addData>
  <data name="http://www.3s-software.com/plcopenxml/interface" handleUnknown="implementation">
   <Interface name="I_Counter">
    <Methods><Method name="Advance"><interface /></Method></Methods>
    <Properties><Property name="Total"><interface><returnType><INT /></returnType></interface><GetAccessor /></Property></Properties>
   </Interface>
  </data>
  <data name="http://www.3s-software.com/plcopenxml/union" handleUnknown="implementation">
   <union name="U_Raw"><variable name="whole"><type><DWORD /></type></variable><variable name="number"><type><REAL /></type></variable></union>
  </data>
 </addData>
</project>
