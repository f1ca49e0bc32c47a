package dev.sunstone.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.sunstone.sql.Sql;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.util.Util;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code sunstone} command. */
@Command(
    name = "sunstone",
    description = "Estimates what bad input cells do to the tables that people read.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Commands.Version.class,
    sortOptions = false,
    usageHelpAutoWidth = true,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:done",
      "1:a gate failed, a property is refuted, or an incident is open",
      "2:the command, the product file, the SQL or a data file is wrong",
      "3:the source failed, or Sunstone did"
    })
public final class Commands {
  private static final ImmutableList<Class<?>> ALL =
      ImmutableList.of(
          AssessCommand.class,
          ExplainCommand.class,
          FiguresCommand.class,
          BlameCommand.class,
          WhatIfCommand.class,
          CompareCommand.class,
          RowsCommand.class,
          ReviewCommand.class,
          AuditCommand.class,
          VerifyCommand.class,
          ProvenanceCommand.class,
          MeshCommand.class,
          InitCommand.class,
          ContractCommand.class,
          ServeCommand.class,
          MonitorCommand.class,
          StatusCommand.class,
          HistoryCommand.class,
          PruneCommand.class,
          IncidentCommand.class,
          RefreshCommand.class,
          SchemaCommand.class);

  private Commands() {}

  /** Runs a command, and gives its exit code. */
  public static int run(String[] arguments, PrintWriter out, PrintWriter err) {
    CommandLine all = new CommandLine(new Commands());
    wanted(arguments).forEach(all::addSubcommand);
    all.getSubcommands().values().forEach(Commands::describeFormats);
    int code =
        all.setOut(out)
            .setErr(err)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setExitCodeExceptionMapper(unhandled -> ExitCode.FAILURE)
            .setParameterExceptionHandler(Commands::badUsage)
            .execute(arguments);
    out.flush();
    err.flush();
    return code;
  }

  /** Reading the options of every command would slow the start of each. */
  private static List<Class<?>> wanted(String[] arguments) {
    for (Class<?> command : ALL) {
      String name = requireNonNull(command.getAnnotation(Command.class)).name();
      if (arguments.length > 0 && name.equals(arguments[0])) {
        return List.of(command);
      }
    }
    return ALL;
  }

  private static void describeFormats(CommandLine command) {
    CommandLine.Model.CommandSpec spec = command.getCommandSpec();
    if (spec.userObject() instanceof WritingCommand writing) {
      CommandLine.Model.OptionSpec option = spec.findOption("--format");
      List<String> forms = Sql.map(writing.formats(), Format::toString);
      String help = forms.get(0) + " (the default), " + Sql.list(Util.skip(forms)) + ".";
      spec.remove(option).addOption(option.toBuilder().description(help).build());
    }
  }

  private static int badUsage(CommandLine.ParameterException e, String[] arguments) {
    CommandLine command = e.getCommandLine();
    // An argument that was not understood may be a URL with a password in it.
    String message = String.valueOf(e.getMessage());
    command
        .getErr()
        .println("error: " + message.replaceAll("(jdbc:\\w+|\\w+://)[^'\\s]*", "$1..."));
    CommandLine.UnmatchedArgumentException.printSuggestions(e, command.getErr());
    command.getErr().println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    return ExitCode.BAD_INPUT;
  }

  /** Reads the version from the jar. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Commands.class.getPackage().getImplementationVersion();
      return new String[] {"sunstone " + Objects.toString(version, "(unpackaged)")};
    }
  }
}
