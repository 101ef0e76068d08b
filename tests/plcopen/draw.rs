//! Writes PLCopen XML from a short notation, one element to a line and each line below the last:
//!
//! ```text
//! 1 leftPowerRail
//! 2 contact start <1 negated=true
//! 3 block TON instanceName=delay IN<2 PT<9 Q> ET>
//! 4 coil motor <3.Q,7
//! ```
//!
//! `<` lists the sources of a pin, and `>` marks an output. A pin's attribute follows it after `:`.
//! In an operand or an action, `~` stands for a space.

use itertools::Itertools;

/// A program called `main`. `variables` is like `in: a b; out: q; var: n/INT t/TON`, with BOOL the default.
pub fn program(variables: &str, language: &str, drawing: &str) -> String {
    project(&pou("main", "program", variables, &body(language, drawing)))
}

pub fn project(pous: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<project xmlns="http://www.plcopen.org/xml/tc6_0201" xmlns:xhtml="http://www.w3.org/1999/xhtml">
<types><dataTypes/><pous>
{pous}</pous></types>
<instances><configurations><configuration name="plant"><resource name="cpu">
<task name="cyclic" priority="0" interval="T#10ms"><pouInstance name="inst" typeName="main"/></task>
</resource></configuration></configurations></instances>
</project>
"#
    )
}

pub fn pou(name: &str, kind: &str, variables: &str, content: &str) -> String {
    let sections = variables.split(';').map(section).join("");
    format!("<pou name=\"{name}\" pouType=\"{kind}\">\n<interface>{sections}</interface>\n{content}</pou>\n")
}

fn section(text: &str) -> String {
    let (kind, names) = text.split_once(':').expect("a section has a kind");
    let tag = match kind.trim() {
        "returns" => return format!("<returnType><{}/></returnType>", names.trim()),
        "in" => "inputVars",
        "out" => "outputVars",
        "inout" => "inOutVars",
        _ => "localVars",
    };
    let variable = |text: &str| {
        let (name, ty) = text.split_once('/').unwrap_or((text, "BOOL"));
        format!(r#"<variable name="{name}"><type><derived name="{ty}"/></type></variable>"#)
    };
    format!("<{tag}>{}</{tag}>", names.split_whitespace().map(variable).join(""))
}

pub fn body(language: &str, code: &str) -> String {
    format!("<body>{}</body>\n", code_in(language, code))
}

fn code_in(language: &str, code: &str) -> String {
    let content = match language {
        "ST" | "IL" => format!("<xhtml:p><![CDATA[{code}]]></xhtml:p>"),
        _ => code.lines().filter(|line| !line.trim().is_empty()).enumerate().map(element).join(""),
    };
    format!("<{language}>\n{content}</{language}>")
}

#[derive(Default)]
struct Parts {
    attributes: String,
    points: String,
    inputs: String,
    outputs: String,
    operands: Vec<String>,
}

fn element((row, line): (usize, &str)) -> String {
    let mut words = line.split_whitespace();
    let (id, tag) = words.next_tuple().expect("an id and a tag");
    let (mut parts, mut x, mut y) = (Parts::default(), 0, row * 20);
    for word in words {
        match word.split_once('=') {
            Some(("x", value)) => x = value.parse().expect("a number"),
            Some(("y", value)) => y = value.parse().expect("a number"),
            _ => parts.add(word),
        }
    }
    let Parts { mut attributes, points, inputs, outputs, operands } = parts;
    let operand = operands.first().map_or("", String::as_str);
    let mut name = |attribute| {
        attributes += &format!(r#" {attribute}="{operand}""#);
        String::new()
    };
    let content = match tag {
        "contact" | "coil" => format!("<variable>{operand}</variable>"),
        "inVariable" | "outVariable" | "inOutVariable" => format!("<expression>{operand}</expression>"),
        "block" => {
            name("typeName")
                + &format!(
                    "<inputVariables>{inputs}</inputVariables><outputVariables>{outputs}</outputVariables>"
                )
        }
        "step" | "connector" | "continuation" => name("name"),
        "jumpStep" => name("targetName"),
        "label" | "jump" => name("label"),
        "transition" => format!("<condition>{}</condition>", code_or_reference(operand)),
        "actionBlock" => operands.iter().map(|action| association(action)).join(""),
        _ => String::new(),
    };
    format!("<{tag} localId=\"{id}\"{attributes}><position x=\"{x}\" y=\"{y}\"/>{points}{content}</{tag}>\n")
}

impl Parts {
    fn add(&mut self, word: &str) {
        let (head, option) = word.split_once(':').filter(|_| word.contains(['<', '>'])).unwrap_or((word, ""));
        let pin = |name, point: &str| {
            format!(r#"<variable formalParameter="{name}"{}>{point}</variable>"#, attribute(option))
        };
        if word.contains(['(', '{', '[']) {
            self.operands.push(word.replace('~', " "));
        } else if let Some(sources) = head.strip_prefix('<') {
            self.points += &point(sources);
        } else if let Some((name, sources)) = head.split_once('<') {
            self.inputs += &pin(name, &point(sources));
        } else if let Some(name) = head.strip_suffix('>') {
            self.outputs += &pin(name, "<connectionPointOut/>");
        } else if word.contains('=') {
            self.attributes += &attribute(word);
        } else {
            self.operands.push(word.replace('~', " "));
        }
    }
}

fn attribute(text: &str) -> String {
    text.split_once('=').map(|(name, value)| format!(r#" {name}="{value}""#)).unwrap_or_default()
}

fn point(sources: &str) -> String {
    let connection = |source: &str| match source.split_once('.') {
        Some((id, pin)) => format!(r#"<connection refLocalId="{id}" formalParameter="{pin}"/>"#),
        None => format!(r#"<connection refLocalId="{source}"/>"#),
    };
    let connections = sources.split(',').filter(|source| !source.is_empty()).map(connection).join("");
    format!("<connectionPointIn>{connections}</connectionPointIn>")
}

/// `{text}` is inline ST, `[sources]` is a wire, and anything else is a name.
fn code_or_reference(operand: &str) -> String {
    let between = |open, close| operand.strip_prefix(open).and_then(|rest: &str| rest.strip_suffix(close));
    match (between('{', '}'), between('[', ']')) {
        (Some(code), _) => format!("<inline>{}</inline>", code_in("ST", code)),
        (_, Some(sources)) => point(sources),
        _ => format!(r#"<reference name="{operand}"/>"#),
    }
}

/// `N(lamp)`, `D,T#30ms(lamp)` or `P({n:=n+1;})`.
fn association(text: &str) -> String {
    let (control, action) = text.trim_end_matches(')').split_once('(').expect("a qualifier");
    let (qualifier, duration) = control.split_once(',').unwrap_or((control, ""));
    let action = code_or_reference(action);
    format!(r#"<action localId="0" qualifier="{qualifier}" duration="{duration}">{action}</action>"#)
}
