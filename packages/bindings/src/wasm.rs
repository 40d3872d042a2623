//! The WebAssembly module. It imports nothing, so it needs no generated glue and loads anywhere.
//!
//! A call is a list of strings in one buffer, each after its length in four bytes. Its answer is a
//! byte that says whether it failed, a count, and that many strings. `engine.js` is the other side.
#![allow(unsafe_code, reason = "only for the names of the exports")]

use std::cell::RefCell;

use md_safe::disarm::{self, Options};
use md_safe::{Escaper, Markdown};

use crate::{Result, names, table};

thread_local! {
    static BUFFERS: RefCell<(Vec<u8>, Vec<u8>)> = const { RefCell::new((Vec::new(), Vec::new())) };
}

/// Gives the address at which to write a call of up to `size` bytes.
#[unsafe(no_mangle)]
extern "C" fn reserve(size: usize) -> *mut u8 {
    BUFFERS.with_borrow_mut(|(input, _)| {
        if input.len() < size {
            *input = vec![0; size];
        }
        input.as_mut_ptr()
    })
}

/// Gives the address of the answer.
#[unsafe(no_mangle)]
extern "C" fn call(size: usize) -> *const u8 {
    BUFFERS.with_borrow_mut(|(input, output)| {
        let (is_error, strings) = match read(&input[..size]).and_then(|it| answer(&it)) {
            Ok(strings) => (false, strings),
            Err(error) => (true, vec![error.to_string()]),
        };
        output.clear();
        output.push(is_error.into());
        output.extend(strings.len().to_le_bytes());
        for string in strings {
            write(output, &string);
        }
        output.as_ptr()
    })
}

/// ASCII as it is, and other text as UTF-16, which JavaScript takes in many times faster than UTF-8.
fn write(output: &mut Vec<u8>, string: &str) {
    let (start, is_ascii) = (output.len(), string.is_ascii());
    output.extend([u8::from(is_ascii), 0, 0, 0, 0]);
    if is_ascii {
        output.extend(string.as_bytes());
    } else {
        output.resize(start + 5 + 2 * string.len(), 0);
        let room = output[start + 5..].chunks_exact_mut(2);
        let mut count = 0;
        for (bytes, unit) in room.zip(string.encode_utf16()) {
            [bytes[0], bytes[1]] = unit.to_le_bytes();
            count += 2;
        }
        output.truncate(start + 5 + count);
    }
    let length = output.len() - start - 5;
    output[start + 1..][..4].copy_from_slice(&(length as u32).to_le_bytes());
}

fn read(mut bytes: &[u8]) -> Result<Vec<&str>> {
    let mut strings = Vec::new();
    while let Some((length, rest)) = bytes.split_first_chunk() {
        let string;
        (string, bytes) = rest.split_at(usize::from_le_bytes(*length));
        strings.push(str::from_utf8(string)?);
    }
    Ok(strings)
}

fn answer(call: &[&str]) -> Result<Vec<String>> {
    let text = match *call {
        ["clip", value, max] => md_safe::clip(value, max.parse()?).into_owned(),
        ["stripControls", value] => md_safe::strip_controls(value).into_owned(),
        ["disarm", markdown, ref rest @ ..] => {
            let safe = disarm::disarm(markdown, &options(rest)?)?;
            let flags = [safe.disarmed_link(), safe.disarmed_image()].map(|it| it.to_string());
            return Ok([safe.into_text()].into_iter().chain(flags).collect());
        }
        ["split", markdown, max, notice, ref rest @ ..] => {
            let options = options(rest)?;
            return Ok(disarm::split(
                markdown,
                max.parse()?,
                Some(notice),
                &options,
            )?);
        }
        ["splitPage", target, max, notice, ref rest @ ..] => {
            let [settings, parts] = &lists(rest)?[..] else {
                return Err("a page has no options".into());
            };
            let page = page(names::escaper(target)?, parts)?;
            page.render()?;
            return Ok(page.split(max.parse()?, Some(notice), &options(settings)?)?);
        }
        ["table", target, ref rest @ ..] => {
            let lists = lists(rest)?;
            let (align, rows) = lists.split_first().ok_or("a table has no alignments")?;
            table::table(target, rows, align)?
        }
        ["render", target, ref parts @ ..] => page(names::escaper(target)?, parts)?.render()?,
        ["mark", target, ref parts @ ..] => {
            let md = names::escaper(target)?;
            md.mark(page(md, parts)?)
        }
        [method, target, ref values @ ..] => escaped(names::escaper(target)?, method, values)?,
        _ => return Err("the call is empty".into()),
    };
    Ok(vec![text])
}

fn escaped(md: Escaper, method: &str, values: &[&str]) -> Result<String> {
    Ok(match (method, values) {
        ("text", [value]) => md.text(value).to_string(),
        ("cell", [value]) => md.cell(value).to_string(),
        ("heading", [value]) => md.heading(value).to_string(),
        ("inline", [value]) => md.inline(value).to_string(),
        ("label", [value]) => md.label(value).to_string(),
        ("html", [value]) => md.html(value).to_string(),
        ("code", [value]) => md.code(value).to_string(),
        ("codeCell", [value]) => md.code_cell(value).to_string(),
        ("fence", [body, language]) => md.fence_with_language(body, language).to_string(),
        ("quote", [body]) => md.quote(body).to_string(),
        ("link", [label, url]) => md.link(label, url).to_string(),
        ("destination", [url]) => md.destination(url).to_string(),
        ("linkTitle", [value]) => md.link_title(value).to_string(),
        ("frontMatter", [value]) => md.front_matter(value).to_string(),
        _ => return Err(format!("md-safe has no {method:?}").into()),
    })
}

/// Each part follows its kind.
fn page(md: Escaper, parts: &[&str]) -> Result<Markdown> {
    let mut page = md.trusted("");
    for part in parts.chunks(2) {
        match *part {
            ["o", markdown] => page.push_trusted(markdown),
            ["t", value] => page.push(md.title(value)),
            ["l", value] => page.push(md.lines(value)),
            ["b", body] => page.push(md.markdown(body)),
            ["m", marked] => page.push(md.finish(marked)?),
            ["v", value] => page.push(value),
            _ => return Err("a template has a part of no known kind".into()),
        }
    }
    Ok(page)
}

fn options(strings: &[&str]) -> Result<Options> {
    let [
        target,
        untrusted,
        quiet,
        size,
        nesting,
        cells,
        ref origins @ ..,
    ] = *strings
    else {
        return Err("an option is missing".into());
    };
    let limits = [size, nesting, cells].map(|it| it.parse().ok());
    names::options(
        target,
        untrusted == "true",
        quiet == "true",
        origins,
        limits,
    )
}

/// Each list follows its length.
fn lists<'a>(mut strings: &[&'a str]) -> Result<Vec<Vec<&'a str>>> {
    let mut lists = Vec::new();
    while let Some((length, rest)) = strings.split_first() {
        let list;
        (list, strings) = rest.split_at(length.parse()?);
        lists.push(list.to_vec());
    }
    Ok(lists)
}
