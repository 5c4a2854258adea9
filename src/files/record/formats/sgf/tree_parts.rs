//! Goes through an SGF game by its brackets and whole nodes.

use super::nodes::SgfNode;
use super::tokens::{Token, Tokens};

/// A piece of a game's tree: a round bracket, or a node.
pub(super) enum TreePart<'a> {
    Open,
    Close,
    /// A node with at least one property.
    Node(SgfNode<'a>),
}

/// An iterator over a game's brackets and nodes, in the order of the file.
#[derive(Clone)]
pub(super) struct TreeParts<'a> {
    tokens: Tokens<'a>,
    /// Whether the last token was a property, so that another belongs to the same node.
    is_in_node: bool,
    /// How many of the next nodes hold the game's first position.
    start_nodes: usize,
}

impl<'a> TreeParts<'a> {
    pub(super) fn new(text: &'a str, start_nodes: usize) -> Self {
        Self { tokens: Tokens { rest: text }, is_in_node: false, start_nodes }
    }
}

impl<'a> Iterator for TreeParts<'a> {
    type Item = TreePart<'a>;

    fn next(&mut self) -> Option<TreePart<'a>> {
        loop {
            let before = self.tokens;
            let token = self.tokens.next()?;
            let was_in_node = self.is_in_node;
            self.is_in_node = matches!(token, Token::Property(_));
            match token {
                Token::Open => return Some(TreePart::Open),
                Token::Close => return Some(TreePart::Close),
                Token::Property(_) if !was_in_node => {
                    let is_in_first_position = self.start_nodes > 0;
                    self.start_nodes -= usize::from(is_in_first_position);
                    return Some(TreePart::Node(SgfNode { tokens: before, is_in_first_position }));
                }
                Token::Property(_) | Token::Semicolon => {}
            }
        }
    }
}
