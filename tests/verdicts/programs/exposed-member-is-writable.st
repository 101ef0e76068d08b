(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the pragma lets a client write it *)
PROGRAM Main
  VAR
    {attribute 'pytmc' := '
       pv: FORCE
       io: io
    '}
    force : BOOL;
    ram : BOOL;
  END_VAR
  ram := force;
END_PROGRAM
