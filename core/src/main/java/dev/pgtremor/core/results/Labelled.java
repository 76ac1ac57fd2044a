package dev.pgtremor.core.results;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** An enum that is printed and stored under its constants' labels: WARM_UP is "warm-up". */
public interface Labelled {
    String name();

    @JsonValue
    default String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
