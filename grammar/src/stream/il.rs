//! Instruction List: tells it from Structured Text, marks the ends of its lines, and sorts its brackets.

use super::Stream;
use super::blocks::{closer, continues_block};
use crate::lex::Kind::{self, *};

/// The operators that may defer their operand with a bracket.
const DEFERRABLE: [&str; 19] = [
    "AND", "ANDN", "&", "&N", "OR", "ORN", "XOR", "XORN", "ADD", "SUB", "MUL", "DIV", "MOD", "GT", "GE",
    "EQ", "NE", "LE", "LT",
];

fn is_operator_word(kind: Kind) -> bool {
    matches!(kind, And | Or | Xor | Not | Mod)
}

impl Stream<'_> {
    /// Decides the language of a body, if the token in hand is its first.
    pub(super) fn detect_language(&mut self) {
        let token = self.peek(0);
        // Statements may start on the line of the head, where nothing else shows that the head is over.
        if matches!(self.previous, Assign | Jump)
            && self.innermost() != Var
            && self.brackets.innermost().is_none()
        {
            self.awaiting_code = false;
            return;
        }
        let follows_head = match self.innermost() {
            Var | Struct | Union => false,
            Transition => self.previous == Colon,
            _ => self.starts_statement() || (token.starts_line && self.previous.ends_operand()),
        };
        let is_code = (token.kind.may_be_name() || is_operator_word(token.kind)) && !self.ends_il(0);
        let extends_head = matches!(token.kind, Extends | Implements | Modifier)
            && !matches!(self.peek(1).kind, Assign | Colon);
        if follows_head && is_code && !extends_head {
            self.awaiting_code = false;
            if self.is_il() {
                self.start_il();
            }
        }
    }

    /// Instruction List starts with a load, or has no `;`, no assignment outside brackets and no statement keyword.
    fn is_il(&self) -> bool {
        let operand = self.peek(1).kind;
        if self.spells(0, &["LD", "LDN"])
            && (matches!(operand, Name | Address | Prefix) || operand.is_literal())
        {
            return true;
        }
        let mut depth = 0;
        for ahead in 0.. {
            match self.peek(ahead).kind {
                Semicolon | Then | Do | Of | Repeat | Try | If | While | For | Case | Var | EndVar => {
                    return false;
                }
                Assign if depth == 0 => return false,
                Open => depth += 1,
                Close => depth -= 1,
                _ if self.ends_il(ahead) => break,
                _ => {}
            }
        }
        true
    }

    pub(super) fn ends_il(&self, ahead: usize) -> bool {
        let (token, next) = (self.peek(ahead), self.peek(ahead + 1));
        match token.kind {
            Nothing => true,
            Action | Method | Property | Step | Transition => {
                let follows_part =
                    matches!(self.previous, Colon | EndVar | Pragma | EndMethod | EndProperty | EndAction);
                let is_first = token.starts_line || (ahead == 0 && follows_part);
                is_first && next.kind.may_be_name() && !next.starts_line
            }
            Name => self.spells(ahead, &["END_CLASS"]),
            EndGet | EndSet => closer(self.innermost()) == Some(token.kind),
            kind => !kind.is_contextual() && (closer(kind).is_some() || continues_block(kind)),
        }
    }

    pub(super) fn start_il(&mut self) {
        self.in_il = true;
        self.insert(StartIl);
    }

    pub(super) fn end_il(&mut self) {
        if std::mem::take(&mut self.in_il) {
            self.end_line();
            self.insert(EndIl);
        }
    }

    fn awaits_operator(&self) -> bool {
        matches!(self.previous, StartIl | EndLine | Colon | Pragma)
    }

    fn end_line(&mut self) {
        if !self.awaits_operator() {
            let end = self.tokens[self.at - 1].end;
            self.emit(crate::lex::Token { kind: EndLine, starts_line: false, start: end, end });
        }
    }

    pub(super) fn classify_il(&mut self) -> Kind {
        let token = self.peek(0);
        let bracket = self.brackets.innermost();
        let in_lines = matches!(bracket, None | Some(OpenDeferred));
        if in_lines && (token.starts_line && self.previous != Comma || matches!(token.kind, Close | Pragma)) {
            self.end_line();
        }
        match token.kind {
            And if self.awaits_operator() && self.spells(1, &["N"]) && self.peek(1).start == token.end => {
                self.join_next();
                Name
            }
            kind if kind.is_contextual() || (is_operator_word(kind) && self.awaits_operator()) => Name,
            Colon if self.peek(1).kind == Equal => self.split_assignment(),
            Dot if !self.continues_operand() => GlobalDot,
            // As itself, it would let the parser recover as if the instructions had ended.
            Semicolon => Invalid,
            Open if in_lines && self.defers() => OpenDeferred,
            Open if in_lines => OpenCall,
            Open if bracket == Some(OpenCall) && self.previous == Assign && self.peek(1).starts_line => {
                OpenDeferred
            }
            kind => kind,
        }
    }

    /// Whether the bracket in hand is that of `ADD( x`, and not of `ADD(IN1 := x, IN2 := y)` or `CAL add(`.
    fn defers(&self) -> bool {
        let Some(operator) = self.at.checked_sub(1).map(|index| self.tokens[index]) else { return false };
        let is_operand =
            !operator.starts_line && self.at >= 2 && matches!(self.tokens[self.at - 2].kind, Name | Dot);
        let is_formal = matches!(self.peek(2).kind, Assign | Arrow | Comma);
        let text = self.report.text(operator);
        !is_operand && !is_formal && DEFERRABLE.iter().any(|word| word.eq_ignore_ascii_case(text))
    }
}
