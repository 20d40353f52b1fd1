# Goals for a physical board.

.PHONY: flash doctor

flash: setup ## write the firmware to a board (PROGRAMMER=st-flash or openocd)
	@$(TOOL) flash $(call option,--set,SET) $(call option,--order,ORDER) $(call option,--kind,KIND) \
	    $(call option,--programmer,PROGRAMMER) $(BUILD_OPTIONS) $(ARGS)

doctor: setup ## check the toolchain, the emulators, the probe and the port
	@$(TOOL) doctor $(call option,--board,PLATFORM) $(call option,--port,PORT)

# ChipWhisperer pins an old numpy, so the test that uses it has an environment of its own.
.venv-chipwhisperer/installed:
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/pip install --quiet --disable-pip-version-check --no-compile chipwhisperer==6.0.0
	@touch $@
