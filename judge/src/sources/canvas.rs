//! Canvas exports a class as loose files, named `STUDENT_[LATE_]USERID_FILEID_NAME`.

/// The part of such a name that is the same for all of a student's files, and the file's own name.
pub(super) fn split_name(name: &str) -> Option<(&str, &str)> {
    let is_id = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (_, rest) = name.split_once('_')?;
    let (user_id, rest) = rest.trim_start_matches("LATE_").split_once('_')?;
    let (file_id, own_name) = rest.split_once('_')?;
    let student = &name[..name.len() - rest.len() - 1];
    let is_plain = !own_name.starts_with('.');
    if is_id(user_id) && is_id(file_id) && is_plain { Some((student, own_name)) } else { None }
}
