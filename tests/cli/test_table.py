BUILD_HEADER = "Vendor,CPU Model,Arch,Release Y/Q,Instructions #,Clock Cycles #,Avg. Instr./Cycle,Total Time s"
I9 = {"vendor": "Intel", "model": "i9-9900K", "arch": "amd64", "threads": 16, "hypervisor": "KVM"}
COUNTS = {"wall_s": 174.346811364, "instructions": 4448729708491, "cycles": 6838600240070}


def test_the_build_table_is_the_published_one(buildgauge):
    buildgauge.save(COUNTS, machine=I9)
    done = buildgauge("table", "build", "-f", "csv")
    assert done.stdout.splitlines() == [
        BUILD_HEADER, "Intel,i9-9900K (in KVM),amd64,2018/4,4448729708491,6838600240070,0.65,174.346811364"]
    assert "row 1 is box: make" in done.stderr
