# From perception to the planner.
int32 WHOLE_INSTRUCTION=-1

builtin_interfaces/Time frame
StepId id
int32 phrase
# The selected text's embedding, one row of token_width for each token.
float32[] tokens
uint32 token_width
# For verification: the entropy-gated choice, and each phrase's cosine with the image.
# There are no similarities when verification is off.
int32 gated_phrase
float32[] similarities
