FUNCTION Helper : INT END_FUNCTION

PROGRAM Main
  VAR
    writer : FB_FileWrite; // E0502
    axis : AXIS_REF; n : INT;
  END_VAR
  writer(cbWriteLen := n, tTimeout := DEFAULT_ADS_TIMEOUT);
  IF writer.bBusy AND axis.Status.Moving THEN n := F_GetSystemTime() + 1; END_IF;
  n := Vendor.Helper(); // W0512
END_PROGRAM
