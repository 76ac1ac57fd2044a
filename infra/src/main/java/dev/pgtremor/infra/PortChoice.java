package dev.pgtremor.infra;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Ports;
import org.jspecify.annotations.Nullable;

/**
 * The port of one service.
 *
 * @param named what the settings say, if they do
 */
public record PortChoice(
        String setting, int usual, @Nullable Integer named) {
    /** A named port or none; otherwise the usual one or any free one, so that two homes never collide. */
    int choose() {
        if (named == null) {
            return Ports.free(usual) ? usual : Ports.anyFree();
        }
        if (!Ports.free(named)) {
            throw Failure.badInput(
                    "port " + named + ", which the setting " + setting
                            + " names, is in use. Stop what listens there, name another port, or drop the setting to get a free one.");
        }
        return named;
    }
}
