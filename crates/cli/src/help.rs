//! The first page of `--help`, which lists the commands by task.

use std::fmt::Write;

use clap::Command;

/// Each task, and the commands for it. A command that is not named here is not listed.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Check and format", &["check", "fmt", "explain"]),
    (
        "Read and search",
        &["highlight", "parse", "ops", "find", "tablegen"],
    ),
    (
        "Change code and tests",
        &["rename", "rewrite", "migrate", "update-checks"],
    ),
    ("Debug a compiler", &["passes", "diff", "reduce", "extract"]),
    ("Set up", &["init", "lsp", "completions"]),
];

/// Replaces clap's list of commands, which can have only one heading.
pub fn grouped(program: Command) -> Command {
    let styles = program.get_styles();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let lengths = program.get_subcommands().map(|it| it.get_name().len());
    let width = lengths.max().unwrap_or(0);

    let mut page = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (task, names) in GROUPS {
        let _ = writeln!(page, "\n{heading}{task}:{heading:#}");
        for name in names {
            let about = program.find_subcommand(name).and_then(Command::get_about);
            let about = about.cloned().unwrap_or_default();
            let _ = writeln!(page, "  {literal}{name:width$}{literal:#}  {about}");
        }
    }
    let _ = write!(
        page,
        "\n{heading}Options:{heading:#}\n{{options}}\n\n\
         `mlir-syntax help COMMAND` describes one command.{{after-help}}"
    );
    program.help_template(page)
}

#[cfg(test)]
mod tests {
    use super::GROUPS;

    #[test]
    fn every_command_is_in_one_group() {
        let program = crate::program();
        let mut commands: Vec<_> = program.get_subcommands().map(|it| it.get_name()).collect();
        let mut grouped = GROUPS.map(|(_, names)| names).concat();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}
