.PHONY: campaign

campaign: setup ## run or resume the whole leakage campaign, into build/campaign
	@$(TOOL) leakage --campaign build/campaign $(call option,--masks,MASKS) $(ARGS)
