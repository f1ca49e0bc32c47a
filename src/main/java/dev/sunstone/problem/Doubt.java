package dev.sunstone.problem;

/**
 * Why a port cannot be assessed: damage may reach it in a way that could not be followed. It fails
 * every gate over the port. Scripts match on the code.
 *
 * @param message the cause, and then what would settle it
 */
public record Doubt(String code, String message) {}
