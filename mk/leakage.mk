.PHONY: campaign

campaign: setup ## run or resume all security checks, into build/campaign
	@$(TOOL) leakage --campaign build/campaign $(call option,--masks,MASKS) $(ARGS)
