//! `--help`, and completions for shells.

use crate::{Folder, Run};

#[test]
fn help_lists_commands_under_their_tasks() {
    for flag in ["--help", "-h", "help"] {
        let help = Run::with_input(&[flag], "").stdout;
        let group = "\nCheck and format:\n  check          Report the faults in files\n";
        assert!(help.contains(group), "{help}");
        assert!(help.contains("--color") && help.contains("Exit status"));
        assert!(!help.contains("Commands:") && !help.contains('\x1b'));
    }
}

#[test]
fn each_shell_gets_commands_and_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let run = Run::with_input(&["completions", shell], "");
        assert_eq!(run.status, 0);
        assert!(run.stdout.contains("update-checks") && run.stdout.contains("in-place"));
    }
    Run::with_input(&["completions", "csh"], "").assert_fails(2, "possible values");
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_a_command_and_a_flag() {
    let script = Run::with_input(&["completions", "bash"], "").stdout;
    let folder = Folder::with(&[("script", script.as_bytes())]);
    let press_tab = r#"
        source ./script
        read -ra rule < <(complete -p mlir-syntax)
        COMP_WORDS=("$0" "$@") COMP_CWORD=$#
        "${rule[-2]}" "$0" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}""#;
    for (typed, offered) in [
        ("upd", "update-checks"),
        ("check --stri", "--strict"),
        ("update-checks --add", "--add-missing"),
    ] {
        let mut bash = assert_cmd::Command::new("bash");
        bash.current_dir(&folder.0);
        bash.args(["-c", press_tab, "mlir-syntax"]);
        assert_eq!(Run::of(bash.args(typed.split(' '))).stdout.trim(), offered);
    }
}
