//! What is summed over functions, and its tables.

use std::collections::BTreeMap;
use std::time::Duration;

/// The counts, times and remarks of some functions.
#[derive(Default)]
pub struct Report {
    /// By pass and rule.
    rewrites: BTreeMap<(&'static str, &'static str), u64>,
    times: BTreeMap<&'static str, Duration>,
    pub remarks: String,
}

fn banner(title: &str) -> String {
    let rule = format!("==={}===", "-".repeat(73));
    format!("{rule}\n{}\n{rule}\n", format!("{title:^79}").trim_end())
}

impl Report {
    /// Adds the report of the functions that follow.
    pub fn merge(&mut self, next: Self) {
        for (rule, count) in next.rewrites {
            *self.rewrites.entry(rule).or_default() += count;
        }
        for (step, time) in next.times {
            self.add_time(step, time);
        }
        self.remarks += &next.remarks;
    }

    /// Charges `time` to a pass, or to some other step.
    pub fn add_time(&mut self, step: &'static str, time: Duration) {
        *self.times.entry(step).or_default() += time;
    }

    pub(super) fn add_rewrite(&mut self, pass: &'static str, rule: &'static str) {
        *self.rewrites.entry((pass, rule)).or_default() += 1;
    }

    pub(super) fn statistics(&self) -> String {
        let width = self.rewrites.keys().map(|(pass, _)| pass.len()).max().unwrap_or(0);
        let rows =
            self.rewrites.iter().map(|((pass, rule), count)| format!("{count:7} {pass:width$} - {rule}\n"));
        banner("... Statistics Collected ...") + "\n" + &rows.collect::<String>()
    }

    pub(super) fn timing(&self) -> String {
        let total: Duration = self.times.values().sum();
        let mut times: Vec<_> = self.times.iter().collect();
        times.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
        let rows = times.into_iter().chain([(&"Total", &total)]).map(|(step, time)| {
            let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
            format!("  {:9.6} ({share:5.1}%)  {step}\n", time.as_secs_f64())
        });
        banner("Pass execution timing report")
            + "\n   ---Wall Time---    --- Name ---\n"
            + &rows.collect::<String>()
    }
}
