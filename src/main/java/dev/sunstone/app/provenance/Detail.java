package dev.sunstone.app.provenance;

/** The smallest activity that provenance tells of. */
public enum Detail {
  PRODUCT,
  PORT,
  OPERATOR
}
