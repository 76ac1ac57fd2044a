package dev.pgtremor.producers.sampling;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.HostInfo;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What kind of machine this is. */
final class HostDescription {
    private static final Pattern MODEL = Pattern.compile("(?m)^(?:model name|cpu model|cpu|Hardware)\\s*: (.+)$");
    private static final Pattern VIRTUAL = Pattern.compile("(?m)^flags\\s*:.* hypervisor\\b");
    private static final Pattern CHOSEN = Pattern.compile("\\[(\\w+)]");
    private static final Pattern CPU = Pattern.compile("(?m)^cpu\\d+ ");

    private HostDescription() {}

    static HostInfo of(KernelFiles files) {
        String cpus = files.text("proc/cpuinfo");
        String memory = files.text("proc/meminfo");
        List<String> nodes = files.names("sys/devices/system/node").stream()
                .filter(name -> name.matches("node\\d+"))
                .sorted(Comparator.comparingInt(String::length))
                .map(name -> files.text("sys/devices/system/node/" + name + "/cpulist")
                        .strip())
                .toList();
        return new HostInfo(
                files.line("proc/sys/kernel/hostname"),
                requireNonNullElse(files.line("proc/sys/kernel/osrelease"), System.getProperty("os.version")),
                hypervisor(files, cpus),
                group(MODEL, cpus),
                cpus(files.text("proc/stat")),
                number(memory, "MemTotal:", 1024),
                nodes,
                number(memory, "HugePages_Total:", 1),
                number(memory, "Hugepagesize:", 1024),
                group(CHOSEN, files.text("sys/kernel/mm/transparent_hugepage/enabled")));
    }

    static int cpus(String procStat) {
        int count = (int) CPU.matcher(procStat).results().count();
        return count > 0 ? count : Runtime.getRuntime().availableProcessors();
    }

    private static @Nullable String hypervisor(KernelFiles files, String cpus) {
        String declared = files.line("sys/hypervisor/type");
        if (declared != null || !VIRTUAL.matcher(cpus).find()) {
            return declared;
        }
        if (files.text("sys/devices/system/clocksource/clocksource0/available_clocksource")
                .contains("kvm-clock")) {
            return "kvm";
        }
        return requireNonNullElse(files.line("sys/class/dmi/id/sys_vendor"), "unknown");
    }

    private static @Nullable String group(Pattern pattern, String text) {
        Matcher found = pattern.matcher(text);
        return found.find() ? found.group(1) : null;
    }

    private static @Nullable Long number(String text, String key, long unit) {
        double[] numbers = KernelFiles.numbersAfter(text, key);
        return numbers.length == 0 ? null : Math.round(numbers[0] * unit);
    }
}
