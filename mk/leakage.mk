.PHONY: campaign campaign-tables

campaign: setup ## run or resume all security checks, into build/campaign
	@$(TOOL) leakage --campaign build/campaign $(call option,--set,SET) $(COMPILE_OPTIONS) $(ARGS)

campaign-tables: setup ## run or resume the leakage campaign, and write the manual's tables of it
	@$(TOOL) leakage --campaign build/campaign
	@$(VENV)/bin/python tools/generate_leakage_tables.py build/campaign
