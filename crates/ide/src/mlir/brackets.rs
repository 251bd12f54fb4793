//! Which brackets pair up, in text that may be half written.

/// The brackets that are open, each with a note of the caller's.
pub struct Brackets<T>(Vec<(u8, T)>);

impl<T> Brackets<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Takes the next token. If that closes a bracket, this gives the bracket's note.
    pub fn take(&mut self, token: &[u8], note: T) -> Option<T> {
        let is_angle = |(bracket, _): &mut (u8, T)| *bracket == b'<';
        let closed = match token {
            [bracket @ (b'(' | b'[' | b'{' | b'<')] => {
                self.0.push((*bracket, note));
                None
            }
            b">" => self.0.pop_if(is_angle),
            b")" | b"]" => {
                // A `<` that is still open here was no bracket.
                while self.0.pop_if(is_angle).is_some() {}
                self.0.pop_if(|(bracket, _)| *bracket != b'{')
            }
            // A brace ends whatever was left open in it.
            b"}" => std::iter::from_fn(|| self.0.pop()).find(|(bracket, _)| *bracket == b'{'),
            _ => None,
        };
        closed.map(|(_, note)| note)
    }

    /// The notes of those that are still open, the outermost first.
    pub fn into_open(self) -> Vec<T> {
        self.0.into_iter().map(|(_, note)| note).collect()
    }
}
