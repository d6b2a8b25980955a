package dev.once.cli.operator;

import dev.once.cli.Failure;
import dev.once.cli.up.RunningUp;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** What all operator commands share. The service judges the filters, so that the console and the API agree with these. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100)
@SuppressWarnings("NullAway.Init")
abstract class OperatorCommand implements Callable<Integer> {
    private static final Set<String> OWN_OPTIONS =
            Set.of("--url", "--token", "--json", "--csv", "--execute", "--detach");

    @Spec
    CommandSpec spec;

    @Option(names = "--json", order = 90, description = "Print JSON.")
    boolean json;

    @Option(
            names = "--url",
            order = 91,
            paramLabel = "URL",
            split = ",",
            description =
                    "A service's address; repeat it for several. Default: ONCE_URL, or else both services of a running `once up`.")
    List<String> urls = new ArrayList<>();

    @Option(
            names = "--token",
            order = 92,
            paramLabel = "TOKEN",
            description = "The operator token. Default: ONCE_OPERATOR_TOKEN.")
    @Nullable
    String token;

    private int exitCode = ExitCode.OK;

    abstract void run(List<Service> services, Query query) throws InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        try {
            run(services(), query());
        } catch (Service.Unreachable e) {
            throw Failure.of(String.valueOf(e.getMessage()));
        }
        return exitCode;
    }

    final Screen screen() {
        return new Screen(spec.commandLine().getOut());
    }

    /** With {@code --json} it shows nothing, for scripts that read both streams as one. */
    final Bar bar() {
        return new Bar(
                json ? new PrintWriter(Writer.nullWriter()) : spec.commandLine().getErr());
    }

    /** Reports a failure and goes on. The command will exit with 1. */
    final void complain(String message) {
        new Screen(spec.commandLine().getErr()).line(message);
        exitCode = ExitCode.SOFTWARE;
    }

    /** Of several services, those that have the consumer or destination that the query names. */
    final List<Service> concerned(List<Service> services, Query query) {
        String kind = query.has("destination") ? "destination" : "consumer";
        if (services.size() == 1 || !query.has(kind)) {
            return services;
        }
        String name = query.all(kind).get(0);
        List<Service> having = new ArrayList<>();
        List<String> known = new ArrayList<>();
        Service.Unreachable silence = null;
        for (Service service : services) {
            try {
                JsonNode names = service.get("service", Query.NONE).path(kind + "s");
                known.addAll(Json.texts(names));
                if (Json.texts(names).contains(name)) {
                    having.add(service);
                }
            } catch (Service.Unreachable e) {
                silence = e;
            }
        }
        if (having.isEmpty()) {
            throw silence != null
                    ? silence
                    : Failure.wrongInput(
                            "There is no %s named '%s'. There are: %s".formatted(kind, name, String.join(", ", known)));
        }
        return having;
    }

    private Query query() {
        Query query = Query.NONE;
        for (ArgSpec argument :
                new LinkedHashSet<>(spec.commandLine().getParseResult().matchedArgs())) {
            String name = argument instanceof OptionSpec option ? option.longestName() : "--id";
            if (!OWN_OPTIONS.contains(name)) {
                Object value = argument.getValue();
                for (Object each : value instanceof List<?> list ? list : List.of(value)) {
                    query = query.with(name.substring(2), each.toString());
                }
            }
        }
        return query;
    }

    private List<Service> services() {
        String fromEnvironment = System.getenv().getOrDefault("ONCE_URL", "");
        List<String> addresses =
                urls.isEmpty() && !fromEnvironment.isBlank() ? List.of(fromEnvironment.split(",", -1)) : urls;
        String secret = token == null ? System.getenv().getOrDefault("ONCE_OPERATOR_TOKEN", "") : token;
        if (addresses.isEmpty()) {
            RunningUp up = RunningUp.find()
                    .orElseThrow(() -> Failure.wrongInput(
                            "No `once up` is running. Start one, or give a service's address with --url or ONCE_URL."));
            String ofUp = token == null ? up.token() : token;
            return List.of(new Service(up.consumerUrl(), ofUp), new Service(up.producerUrl(), ofUp));
        }
        List<Service> services = addresses.stream()
                .distinct()
                .map(address -> new Service(address, secret.isBlank() ? tokenOfUp(address) : secret))
                .toList();
        if (services.size() > 1) {
            refuseTwins(services);
        }
        return services;
    }

    // Two instances of one service would count everything twice, and act twice.
    private static void refuseTwins(List<Service> services) {
        Set<String> names = new LinkedHashSet<>();
        for (Service service : services) {
            String name;
            try {
                name = service.get("service", Query.NONE).path("service").asString();
            } catch (Service.Unreachable reportedWhenItIsNeeded) {
                continue;
            }
            if (!names.add(name)) {
                throw Failure.wrongInput(
                        "Two of the addresses are of " + name + ". Give one: any instance answers for all.");
            }
        }
    }

    // That token goes to no other address than its own services'.
    private static String tokenOfUp(String address) {
        return RunningUp.find()
                .filter(up -> List.of(up.consumerUrl(), up.producerUrl())
                        .contains(address.replace("//localhost:", "//127.0.0.1:")))
                .map(RunningUp::token)
                .orElseThrow(() -> Failure.wrongInput("Give the operator token with ONCE_OPERATOR_TOKEN or --token."));
    }
}
