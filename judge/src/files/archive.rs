//! Lists zips, following the links inside them.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use zip::ZipArchive;

use super::file::FileOrigin;
use super::limited::past_the_flag;
use super::member::ZipMember;
use super::names::is_clutter;
use super::reopened::Reopened;
use super::{File, Listed, Listing, text_of};

const LONGEST_LINK: u64 = 4_096;
const LINK_HOPS: usize = 16;
pub(super) const DEAD_LINK: &str = "a link leads to no file of the zip";

pub(super) fn list(path: &Path, max_size: u64) -> Listing {
    let (zip_name, mut listing) = (text_of(path), Listing::default());
    let members = match members(path, max_size, &mut listing.zipped_folders) {
        Ok(members) => members,
        Err(error) => return Listing { errors: vec![(zip_name, error)], ..listing },
    };
    let by_name: HashMap<&[String], &ZipMember> =
        members.iter().map(|member| (&member.names[..], member)).collect();
    for member @ ZipMember { names, .. } in &members {
        let Some((name, folders)) = names.split_last() else { continue };
        if names.iter().any(|name| is_clutter(name)) {
            continue;
        }
        let entry = |member: &ZipMember| Listed {
            folders: folders.to_vec(),
            root_depth: 0,
            name: name.clone(),
            file: File::new(
                format!("{zip_name}/{}", names.join("/")),
                FileOrigin::Zip(member.clone()),
            ),
        };
        if by_name[&names[..]].index != member.index {
            listing.passed_over.push((entry(member), "a later file of the zip has the same name"));
            continue;
        }
        match follow(&by_name, names) {
            Ok(Some(target)) => listing.entries.push(entry(target)),
            Ok(None) => listing.passed_over.push((entry(member), DEAD_LINK)),
            Err(error) => listing.errors.push((entry(member).file.name, error)),
        }
    }
    listing
}

/// Every file. The names in the path of each folder go to `folders`.
fn members(
    path: &Path,
    max_size: u64,
    folders: &mut Vec<Vec<String>>,
) -> io::Result<Vec<ZipMember>> {
    let file = Reopened::new(path)?;
    let zip = file.identity();
    // The clone is closed, and the original closes here.
    let archive = Arc::new(ZipArchive::new(file)?.clone());
    let (mut members, mut total) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        total = total.saturating_add(entry.size());
        if total > max_size {
            return Err(past_the_flag(max_size));
        }
        // PowerShell separates names with backslashes, and macOS writes UTF-8 without saying so.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.replace('\\', "/"),
            // In other encodings, the byte of a backslash may be a part of a character.
            Err(_) => entry.name()?.into_owned(),
        };
        let (names, _) = resolve(&[], &name);
        if name.ends_with('/') {
            folders.push(names);
        } else {
            let (names, size, mode) = (names.into(), entry.size(), entry.unix_mode());
            members.push(ZipMember {
                archive: Arc::clone(&archive),
                zip,
                index,
                names,
                size,
                mode,
            });
        }
    }
    Ok(members)
}

/// The names in `path` as seen from `folder`, and whether the path stays in the zip.
fn resolve(folder: &[String], path: &str) -> (Vec<String>, bool) {
    let (mut names, mut is_inside) = (folder.to_vec(), !path.starts_with('/'));
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => is_inside &= names.pop().is_some(),
            name => names.push(name.to_owned()),
        }
    }
    (names, is_inside)
}

/// The file that `names` leads to. Links lead only to files of the same zip.
fn follow<'a>(
    by_name: &HashMap<&[String], &'a ZipMember>,
    names: &[String],
) -> io::Result<Option<&'a ZipMember>> {
    let mut names = names.to_vec();
    for _ in 0..LINK_HOPS {
        let Some(&member) = by_name.get(&names[..]) else { break };
        if !member.is_link() {
            return Ok(Some(member));
        }
        let target = member.read(|content| io::read_to_string(content.take(LONGEST_LINK)))??;
        names.pop();
        let (target, true) = resolve(&names, &target.replace('\\', "/")) else { break };
        names = target;
    }
    Ok(None)
}
