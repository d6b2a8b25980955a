package dev.once.cli.operator;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code once completion}. */
@Command(name = "completion", description = "Prints a completion script for bash and zsh: source <(once completion)")
@SuppressWarnings("NullAway.Init")
public final class Completion implements Runnable {

    @Spec
    CommandSpec spec;

    @Override
    public void run() {
        spec.commandLine()
                .getOut()
                .println(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    }
}
