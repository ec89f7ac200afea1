//! The record's table of texts. Boards, moves and names recur, so each stands once and is known by its number.

use std::collections::HashMap;

#[derive(Default)]
pub struct Texts(HashMap<String, usize>);

impl Texts {
    pub fn number(&mut self, text: impl Into<String>) -> usize {
        let next = self.0.len();
        *self.0.entry(text.into()).or_insert(next)
    }

    pub fn into_list(self) -> Vec<String> {
        let mut list = vec![String::new(); self.0.len()];
        self.0.into_iter().for_each(|(text, number)| list[number] = text);
        list
    }
}
