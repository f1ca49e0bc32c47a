package dev.sunstone.problem;

/** A reason to trust a result less. Scripts match on the code. */
public record Warning(String code, String message) {}
