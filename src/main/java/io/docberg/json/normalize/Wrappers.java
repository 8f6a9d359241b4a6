package io.docberg.json.normalize;

/** Whose type wrappers to replace with plain values. */
public enum Wrappers {
  /** MongoDB's Extended JSON, such as <code>{"$oid":"..."}</code>. */
  MONGO,
  /** DynamoDB's attribute values, such as <code>{"S":"..."}</code>. */
  DYNAMODB,
  NONE
}
