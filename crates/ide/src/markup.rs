//! Documentation that quotes files. What it quotes never becomes a link, an image or HTML.

/// Paragraphs and pieces of code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markup(Vec<Block>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Block {
    Code {
        language: String,
        text: String,
    },
    Text(String),
    /// It keeps its lists, headings and emphasis.
    Prose(String),
}

impl Markup {
    pub(crate) fn code(mut self, language: &str, text: impl Into<String>) -> Self {
        let language = language
            .chars()
            .take_while(char::is_ascii_alphanumeric)
            .collect();
        self.0.push(Block::Code {
            language,
            text: text.into(),
        });
        self
    }

    /// Plain words, with names between backticks.
    pub(crate) fn text(mut self, text: impl Into<String>) -> Self {
        self.0.extend(
            Some(text.into())
                .filter(|text| !text.trim().is_empty())
                .map(Block::Text),
        );
        self
    }

    pub(crate) fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    /// A `description`, which is Markdown by convention.
    pub(crate) fn description(mut self, description: &str) -> Self {
        let mut lines = description.lines().peekable();
        while lines.peek().is_some() {
            let mut prose = Vec::new();
            while let Some(line) = lines.next_if(|line| fence_language(line).is_none()) {
                prose.push(line);
            }
            let prose = prose.join("\n").trim().to_owned();
            self.0
                .extend((!prose.is_empty()).then_some(Block::Prose(prose)));
            if let Some(opening) = lines.next() {
                let indent = &opening[..opening.len() - opening.trim_start().len()];
                let code: Vec<_> = (lines
                    .by_ref()
                    .take_while(|line| fence_language(line).is_none()))
                .map(|line| line.strip_prefix(indent).unwrap_or(line))
                .collect();
                self = self.code(fence_language(opening).unwrap_or_default(), code.join("\n"));
            }
        }
        self
    }

    /// For a reader that shows Markdown.
    pub fn to_markdown(&self) -> String {
        self.joined(|block| match block {
            Block::Code { language, text } => {
                let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                format!("{fence}{language}\n{text}\n{fence}")
            }
            Block::Text(text) => escaped(text, "\\`<>[]&|~*_#"),
            Block::Prose(text) => escaped(text, "\\`<>[]&|~"),
        })
    }

    /// For one that does not.
    pub fn to_plain_text(&self) -> String {
        self.joined(
            |(Block::Code { text, .. } | Block::Text(text) | Block::Prose(text))| text.clone(),
        )
    }

    /// Each paragraph as plain text, and whether it is code.
    pub fn blocks(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.iter().map(|block| match block {
            Block::Code { text, .. } => (&**text, true),
            Block::Text(text) | Block::Prose(text) => (&**text, false),
        })
    }

    fn joined(&self, write: impl Fn(&Block) -> String) -> String {
        let text = self.0.iter().map(write).collect::<Vec<_>>().join("\n\n");
        text.replace(
            |c: char| c.is_control() && !"\n\r\t".contains(c),
            "\u{fffd}",
        )
    }
}

fn fence_language(line: &str) -> Option<&str> {
    let rest = line.trim().strip_prefix("```")?.trim_start_matches('`');
    (!rest.contains('`')).then_some(rest.trim())
}

/// Code between single backticks on one line stays code. Indentation goes, or it would make more.
fn escaped(text: &str, special: &str) -> String {
    let mut out = String::new();
    for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next() {
            let code = (rest
                .strip_prefix('`')
                .and_then(|inside| inside.split_once('`')))
            .filter(|(code, after)| {
                !code.is_empty() && !after.starts_with('`') && !out.ends_with('`')
            });
            let length = code.map_or(first.len_utf8(), |(code, _)| code.len() + 2);
            if code.is_none() && special.contains(first) {
                out.push('\\');
            }
            out += &rest[..length];
            rest = &rest[length..];
        }
        out.push('\n');
    }
    out.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::Markup;

    #[test]
    fn links_images_and_html_stay_text() {
        let markup = Markup::default().description("![a](b) <img> `x<y>` `z\r- *one*");
        assert_eq!(
            markup.to_markdown(),
            "!\\[a\\](b) \\<img\\> `x<y>` \\`z\n- *one*"
        );
    }

    #[test]
    fn code_cannot_close_its_fence() {
        let markup = Markup::default().code("mlir", "```\n<b>");
        assert_eq!(markup.to_markdown(), "````mlir\n```\n<b>\n````");
    }

    #[test]
    fn an_example_that_is_left_open_is_closed() {
        let markup = Markup::default()
            .description("Like so:\n\n  ```mlir\n  a<b>")
            .text("*c*");
        assert_eq!(
            markup.to_markdown(),
            "Like so:\n\n```mlir\na<b>\n```\n\n\\*c\\*"
        );
    }
}
