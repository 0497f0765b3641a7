package dev.snowmelt.operator;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print the completion script for bash and zsh: source <(snowmelt completion)")
final class CompletionCommand extends Subcommand {
    @Override
    public Integer call() {
        main().terminal().out().print(picocli.AutoComplete.bash("snowmelt", new CommandLine(main())));
        return Exit.DONE;
    }
}
