package dev.pgtremor.core.tables;

/** What stands before the fraction in a file's numbers. */
public enum DecimalMark {
    POINT,
    COMMA
}
