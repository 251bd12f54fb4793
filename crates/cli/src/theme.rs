//! The colour of each capture, on a terminal and in a page.

use anstyle::{AnsiColor as Ansi, Style};

pub struct Look {
    /// Also matches longer names: `number` covers `number.float`.
    pub capture: &'static str,
    pub terminal: Style,
    pub css: &'static str,
}

const fn look(capture: &'static str, terminal: Style, css: &'static str) -> Look {
    Look {
        capture,
        terminal,
        css,
    }
}

/// The terminal's own sixteen colours, so that its theme stays in charge.
#[rustfmt::skip]
pub const LOOKS: &[Look] = &[
    look("attribute", Ansi::Yellow.on_default(), "color:var(--amber)"),
    look("boolean", Ansi::Red.on_default(), "color:var(--red)"),
    look("comment", Ansi::BrightBlack.on_default().italic(), "color:var(--grey);font-style:italic"),
    look("constant", Ansi::Yellow.on_default(), "color:var(--amber)"),
    look("constant.builtin", Ansi::Red.on_default().italic(), "color:var(--red);font-style:italic"),
    look("function", Ansi::Blue.on_default().bold(), "color:var(--blue);font-weight:600"),
    look("keyword", Ansi::Magenta.on_default(), "color:var(--purple)"),
    look("keyword.directive", Ansi::Magenta.on_default().italic(), "color:var(--purple);font-style:italic"),
    look("keyword.exception", Ansi::Red.on_default().italic(), "color:var(--red);font-style:italic"),
    look("keyword.operator", Ansi::Magenta.on_default().bold(), "color:var(--purple);font-weight:600"),
    look("label", Ansi::Yellow.on_default().bold(), "color:var(--amber);font-weight:600"),
    look("number", Ansi::Red.on_default(), "color:var(--red)"),
    look("operator", Style::new(), "color:var(--grey)"),
    look("property", Ansi::Blue.on_default(), "color:var(--blue)"),
    look("punctuation", Style::new(), "color:var(--grey)"),
    look("string", Ansi::Green.on_default(), "color:var(--green)"),
    look("string.escape", Ansi::Red.on_default(), "color:var(--red)"),
    look("string.special", Ansi::Green.on_default().italic().dimmed(), "color:var(--green);font-style:italic"),
    look("string.special.path", Ansi::Green.on_default(), "color:var(--green)"),
    look("string.special.symbol", Ansi::Green.on_default().bold(), "color:var(--green);font-weight:600"),
    look("type", Ansi::Cyan.on_default(), "color:var(--teal)"),
    look("variable", Style::new(), "color:var(--ink)"),
    look("variable.parameter", Ansi::BrightYellow.on_default().italic(), "color:var(--orange);font-style:italic"),
];

pub const PAGE_STYLE: &str = "\
:root{color-scheme:light dark;--ink:light-dark(#20242b,#d7dae0);--grey:light-dark(#69707a,#8b929e);\
--red:light-dark(#b42f3c,#f08a8f);--orange:light-dark(#b3500a,#f2a365);--amber:light-dark(#866100,#e3c271);\
--green:light-dark(#23732f,#93cf85);--teal:light-dark(#0b7180,#66c6d1);--blue:light-dark(#1f56c3,#79b1f5);\
--purple:light-dark(#8338b8,#cd9bf0)}
body{margin:1rem;color:var(--ink);background:light-dark(#fdfdfb,#1c1f25)}
pre{font:14px/1.5 ui-monospace,monospace;tab-size:4;overflow-x:auto}
";
