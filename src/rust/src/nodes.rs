use crate::error::{check, Result};
use crate::ffi;
use crate::handle::{count, nul_error, text};
use std::{borrow::Cow, marker::PhantomData, ptr};

/// A node's number, from 0.
pub type Row = i32;

/// A bipartite network keeps the names of its two sides apart. Any other ignores a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first column's nodes, and every node of a network that is not bipartite.
    Source = 0,
    /// The second column's nodes.
    Target = 1,
}

/// Terminated strings in one buffer.
pub struct Texts {
    _bytes: Vec<u8>,
    pub(crate) pointers: Vec<ffi::Text>,
}

impl Texts {
    pub(crate) fn new(names: &[impl AsRef<str>]) -> Result<Self> {
        let mut bytes = Vec::with_capacity(names.iter().map(|name| name.as_ref().len() + 1).sum());
        let mut starts = Vec::with_capacity(names.len());
        for name in names {
            let name = name.as_ref().as_bytes();
            if name.contains(&0) {
                return Err(nul_error());
            }
            starts.push(bytes.len());
            bytes.extend_from_slice(name);
            bytes.push(0);
        }
        let pointers = starts.into_iter().map(|start| bytes[start..].as_ptr().cast()).collect();
        Ok(Self { _bytes: bytes, pointers })
    }
}

/// Names in one of the two forms that C takes.
pub enum Listed<'a> {
    Ids(&'a [i64]),
    Texts(Texts),
}

/// Out of reach of other crates, so that a list always has the length of its slice.
pub trait Listable: Sized {
    fn list(names: &[Self]) -> Result<Listed<'_>>;
}

/// A node's name: `&str`, `String`, or an `i64`, which is the same node as its decimal text.
pub trait Name: Listable {}

impl<T: Listable> Name for T {}

impl Listable for i64 {
    fn list(names: &[Self]) -> Result<Listed<'_>> {
        Ok(Listed::Ids(names))
    }
}

impl Listable for &str {
    fn list(names: &[Self]) -> Result<Listed<'_>> {
        Texts::new(names).map(Listed::Texts)
    }
}

impl Listable for String {
    fn list(names: &[Self]) -> Result<Listed<'_>> {
        Texts::new(names).map(Listed::Texts)
    }
}

/// The nodes of a model or a sequence, borrowed from it.
#[derive(Clone, Copy, Debug)]
pub struct Nodes<'a> {
    pointer: *const ffi::Nodes,
    owner: PhantomData<&'a ()>,
}

impl<'a> Nodes<'a> {
    /// # Safety
    /// The nodes' owner must neither change nor be freed during `'a`.
    pub(crate) unsafe fn new(pointer: *const ffi::Nodes) -> Self {
        Self { pointer, owner: PhantomData }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        // SAFETY: the owner is borrowed.
        unsafe { ffi::dynemb_nodes_count(self.pointer) as usize }
    }

    /// Every name, by row. Bytes that are not UTF-8 are replaced.
    pub fn names(&self) -> Result<Vec<Cow<'a, str>>> {
        let mut names = vec![ptr::null(); self.count()];
        // SAFETY: the capacity is the buffer's, and the strings last while the owner is borrowed.
        unsafe {
            check(ffi::dynemb_nodes_names(self.pointer, names.as_mut_ptr(), count(&names)))?;
            Ok(names.into_iter().map(|name| text(name)).collect())
        }
    }

    /// The name of one row.
    pub fn name(&self, row: Row) -> Result<Cow<'a, str>> {
        let mut name = ptr::null();
        // SAFETY: the library checks the row, and the string lasts while the owner is borrowed.
        unsafe {
            check(ffi::dynemb_nodes_pick(self.pointer, 1, &row, &mut name, ptr::null_mut()))?;
            Ok(text(name))
        }
    }

    /// Whether the names of sources and of targets are kept apart.
    pub fn is_bipartite(&self) -> bool {
        // SAFETY: the owner is borrowed.
        unsafe { ffi::dynemb_nodes_bipartite(self.pointer) != 0 }
    }

    /// Every side, by row.
    pub fn sides(&self) -> Result<Vec<Side>> {
        let mut sides = vec![0; self.count()];
        // SAFETY: the capacity is the buffer's.
        check(unsafe { ffi::dynemb_nodes_sides(self.pointer, sides.as_mut_ptr(), count(&sides)) })?;
        Ok(sides.iter().map(|&side| if side == 0 { Side::Source } else { Side::Target }).collect())
    }

    /// The row of each name. One that is unknown is an error.
    pub fn find(&self, side: Side, names: &[impl Name]) -> Result<Vec<Row>> {
        let mut rows = vec![0; names.len()];
        let (nodes, side, size, out) = (self.pointer, side as i32, count(names), rows.as_mut_ptr());
        // SAFETY: the list and the rows both have `size` entries.
        check(unsafe {
            match Listable::list(names)? {
                Listed::Ids(ids) => {
                    ffi::dynemb_nodes_find_ids(nodes, side, size, ids.as_ptr(), out)
                }
                Listed::Texts(texts) => {
                    ffi::dynemb_nodes_find(nodes, side, size, texts.pointers.as_ptr(), out)
                }
            }
        })?;
        Ok(rows)
    }
}
