//! Cuts the functions out of a large module by its layout, so that each is analysed alone.
//!
//! The layout only proposes. Whoever parses the pieces must confirm that each is one function.

use std::ops::Range;

use memchr::memmem;

/// A smaller module is analysed whole.
pub const MIN_BYTES: usize = 64 << 10;

/// Whole lines, without the last line's end.
#[derive(Clone, Debug)]
pub struct Cut {
    pub range: Range<usize>,
    /// The lines between the first and the last, which the outline leaves out.
    pub body: Range<usize>,
    /// Where the operation starts in the outline.
    pub stub: usize,
    /// Where the body would be in the outline.
    pub gap: usize,
}

/// `is_function` says whether the operations of a name are functions that stand alone.
pub fn cut(text: &[u8], mut is_function: impl FnMut(&str) -> bool) -> (Vec<u8>, Vec<Cut>) {
    let (mut outline, mut cuts) = (Vec::new(), Vec::new());
    let (mut copied, mut start) = (0, 0);
    while let Some(end) = memchr::memchr(b'\n', &text[start..]).map(|length| start + length + 1) {
        let line = &text[start..end];
        let indent = &line[..line.len() - line.trim_ascii_start().len()];
        let name = line[indent.len()..]
            .split(|byte| *byte == b' ')
            .next()
            .and_then(|it| str::from_utf8(it).ok());
        if !line.trim_ascii_end().ends_with(b"{") || !name.is_some_and(&mut is_function) {
            start = end;
            continue;
        }
        let closer = [b"\n", indent, b"}"].concat();
        let Some(last_line) = memmem::find(&text[end - 1..], &closer).map(|at| end + at) else {
            break;
        };
        let stub = outline.len() + start + indent.len() - copied;
        outline.extend_from_slice(&text[copied..end]);
        let range = start
            ..memchr::memchr(b'\n', &text[last_line..]).map_or(text.len(), |at| last_line + at);
        (copied, start) = (last_line, range.end);
        cuts.push(Cut {
            range,
            body: end..last_line,
            stub,
            gap: outline.len(),
        });
    }
    outline.extend_from_slice(&text[copied..]);
    (outline, cuts)
}

/// From the outline to the whole text.
pub fn outer(cuts: &[Cut], offset: usize) -> usize {
    let before = cuts[..cuts.partition_point(|cut| cut.gap <= offset)].last();
    before.map_or(offset, |cut| offset - cut.gap + cut.body.end)
}

/// From the whole text to the outline, unless that leaves the byte out.
pub fn inner(cuts: &[Cut], offset: usize) -> Option<usize> {
    let before = cuts[..cuts.partition_point(|cut| cut.body.start <= offset)].last();
    before.map_or(Some(offset), |cut| {
        Some(offset.checked_sub(cut.body.end)? + cut.gap)
    })
}
