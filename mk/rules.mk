# The algebraic rules. See docs/algebra.md.

.PHONY: prove-rules rules-manual

RULE_TESTS := cargo test --locked --quiet -p bitopt-rules --test rules --

prove-rules: ## Prove the algebraic rules at each of WIDTHS, by default 1 to 64; ONLY=text picks some by name
	RULE_WIDTHS="$(or $(WIDTHS),$$(seq 64))" RULE_NAME="$(ONLY)" $(RULE_TESTS) --nocapture every_rule

rules-manual: ## Write the table of rules in docs/algebra.md
	BLESS=1 $(RULE_TESTS) the_manual
