<?xml version="1.0"?>
<benchmark tool="toolinfo.stc" timelimit="120 s" walltimelimit="60 s" memlimit="4 GB" cpuCores="2">
  <rundefinition name="auto"/>
  <rundefinition name="esbmc">
    <option name="--engine">esbmc</option>
  </rundefinition>

  <tasks name="plc">
    <include>tasks/*.yml</include>
    <propertyfile>all-hold.prp</propertyfile>
  </tasks>

  <columns>
    <column title="method">method</column>
    <column title="scans">scans</column>
    <column title="latent">latent</column>
  </columns>
</benchmark>
