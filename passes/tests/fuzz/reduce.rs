//! Makes a failing input smaller, for as long as it still fails.

/// Removes runs of lines, long ones first, and then single lines until none can go.
pub fn remove_lines(
    text: &str,
    may_go: impl Fn(&str) -> bool,
    mut fails: impl FnMut(&str) -> bool,
) -> String {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let mut length = lines.len().div_ceil(2);
    while length > 0 {
        let before = lines.len();
        for start in (0..before).step_by(length).rev() {
            let stays =
                |&(at, line): &(usize, &&str)| !(start..start + length).contains(&at) || !may_go(line);
            let fewer: Vec<_> = lines.iter().enumerate().filter(stays).map(|(_, line)| *line).collect();
            if fewer.len() < lines.len() && fails(&fewer.concat()) {
                lines = fewer;
            }
        }
        length = if length == 1 && lines.len() < before { 1 } else { length / 2 };
    }
    lines.concat()
}

/// Removes instructions from the text of a machine function. The control flow stays, and so does what gives the
/// function its result.
pub fn machine_function(text: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let may_go = |line: &str| {
        line.starts_with("    ")
            && !line.starts_with("    $")
            && (line.contains("PHI")
                || !["successors:", "liveins:", "%bb.", "PS_jmpret", "RET"]
                    .iter()
                    .any(|it| line.contains(it)))
    };
    let mut text = text.to_owned();
    loop {
        text = remove_lines(&text, may_go, &mut fails);
        let Some(shorter) = bypasses(&text).find(|shorter| fails(shorter)) else { return text };
        text = shorter;
    }
}

/// Removes lines from a Csmith program. What gives a local array or a function its value stays, so that
/// nothing undefined comes to be read, and so does the time limit.
pub fn c_program(text: &str, fails: impl FnMut(&str) -> bool) -> String {
    let vital = ["for (i =", "for (j =", "[i] =", "[j] =", "platform_main_"];
    let may_go = |line: &str| {
        !line.starts_with('#') && !line.starts_with("    return") && !vital.iter().any(|it| line.contains(it))
    };
    remove_lines(text, may_go, fails)
}

/// Each text in which one result is gone, and its readers read an earlier register of its class.
fn bypasses(text: &str) -> impl Iterator<Item = String> {
    let results = text.split_inclusive('\n').filter_map(|line| {
        let (reg, class) = line.trim_start().split_once(" = ")?.0.split_once(':')?;
        Some((line, reg, class))
    });
    results.clone().flat_map(move |(line, reg, class)| {
        let earlier =
            results.clone().take_while(move |other| other.1 != reg).filter(move |other| other.2 == class);
        let likely = earlier.enumerate().filter(move |(rank, other)| *rank < 2 || line.contains(other.1));
        likely.map(move |(_, (_, other, _))| {
            let renamed = |text: String, end| text.replace(&format!("{reg}{end}"), &format!("{other}{end}"));
            [',', '.', ' ', '(', '\n']
                .into_iter()
                .fold(text.replace(line, "").replace("killed ", ""), renamed)
        })
    })
}

#[test]
fn a_chain_is_cut_down_to_the_instruction_that_matters() {
    let chain = "    %0:intregs = COPY $r0\n    %1:intregs = A2_zxtb %0\n    %2:intregs = A2_swiz %1\n    \
                 %3:intregs = A2_abs %2\n    $r0 = COPY %3\n";
    let fails = |body: &str| {
        let function = format!("name: f\nbody: |\n  bb.0:\n{body}");
        body.contains("A2_swiz") && bittracker::mir::text::read_functions(&function).is_ok()
    };
    assert_eq!(
        machine_function(chain, fails),
        "    %0:intregs = COPY $r0\n    %2:intregs = A2_swiz %0\n    $r0 = COPY %0\n"
    );
}
