FUNCTION_BLOCK Mixer
  VAR step, r, s : BOOL; timer : TON; END_VAR
  {first = 1;}
again:  LD   step     (* a name, here *)
        &N   r
        OR(  s
        AND(
        LDN  %IX0.1
        )
        )
        NOT
        S    r
        JMPC done
        LD   -1
        SUB  --1
        LIMIT table[i + 1], INT#5
        MOD  3
        CALC timer(IN := r, Q => s)
        CAL  timer(
          PT := (
            LD  T#1s
            ADD delay
          ),
          NOT Q => r
        )
        ADD(
          IN1 := 1,
          IN2 := 2
        )
        CAL  timer
done:
        RET
END_FUNCTION_BLOCK

PROGRAM Bare
  LD %IX0.0
  ST %QX0.0 END_PROGRAM
