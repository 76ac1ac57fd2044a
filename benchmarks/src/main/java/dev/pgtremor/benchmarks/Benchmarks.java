package dev.pgtremor.benchmarks;

/** Runs the benchmark that its first argument names. */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments.length == 0 ? "" : arguments[0]) {
            case "cost" -> RunCost.measure();
            case "verdicts" -> VerdictAccuracy.measure();
            default -> {
                System.err.println("usage: benchmarks/run cost|verdicts");
                System.exit(2);
            }
        }
    }
}
