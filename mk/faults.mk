.PHONY: faults

faults: setup ## skip single instructions of a signing, with and without the check before release
	@$(TOOL) faults $(call option,--set,SET) $(call option,--order,ORDER) $(COMPILE_OPTIONS) $(ARGS)
