package dev.sunstone.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableListMultimap;
import dev.sunstone.sql.Sql;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;

/** The {@code sunstone} command. */
@Command(
    name = "sunstone",
    description = {
      "Estimates what bad input data does to the tables that people read.",
      "A product file names the data, the checks (rules that it should meet), and the ports (the"
          + " SELECTs of those tables). Start with `sunstone init --source FOLDER`."
    },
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
  /** By what a person wants to do. */
  private static final ImmutableListMultimap<String, Class<?>> GROUPS =
      ImmutableListMultimap.<String, Class<?>>builder()
          .putAll(
              "Every day",
              InitCommand.class,
              AssessCommand.class,
              FiguresCommand.class,
              BlameCommand.class)
          .putAll(
              "Find where the damage comes from",
              RowsCommand.class,
              ExplainCommand.class,
              ProvenanceCommand.class)
          .putAll(
              "Guard against new errors",
              WhatIfCommand.class,
              CompareCommand.class,
              VerifyCommand.class)
          .putAll("Make the estimate surer", ReviewCommand.class, AuditCommand.class)
          .putAll(
              "Watch over time",
              MonitorCommand.class,
              StatusCommand.class,
              HistoryCommand.class,
              IncidentCommand.class,
              PruneCommand.class,
              RefreshCommand.class)
          .putAll(
              "Work with other teams and tools",
              ContractCommand.class,
              MeshCommand.class,
              ServeCommand.class,
              SchemaCommand.class)
          .build();

  private Commands() {}

  /** Runs a command, and gives its exit code. */
  public static int run(String[] arguments, PrintWriter out, PrintWriter err) {
    CommandLine all = new CommandLine(new Commands());
    all.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, Commands::grouped);
    all.getHelpSectionMap().remove(UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING);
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
    for (Class<?> command : GROUPS.values()) {
      String name = requireNonNull(command.getAnnotation(Command.class)).name();
      if (arguments.length > 0 && name.equals(arguments[0])) {
        return List.of(command);
      }
    }
    return GROUPS.values().asList();
  }

  private static String grouped(CommandLine.Help help) {
    StringBuilder text = new StringBuilder();
    for (String heading : GROUPS.keySet()) {
      Map<String, String> lines = new LinkedHashMap<>();
      for (Class<?> type : GROUPS.get(heading)) {
        Command command = requireNonNull(type.getAnnotation(Command.class));
        lines.put(StringUtils.rightPad(command.name(), 10), command.description()[0]);
      }
      text.append(help.createHeading("%n" + heading + ":%n")).append(help.createTextTable(lines));
    }
    return text.toString();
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
